-- Stores log lines and rendered fields of attempts that the worker still holds. Sending any twice is harmless.
-- Takes no lock, so logs flow even while someone holds the run.
create or replace function millrace_engine.store_progress(worker_key integer, progress json, texts bytea) returns void
language plpgsql as $$
declare
  moment timestamptz := current_moment();
begin
  with reported as (
    select p.*, a.run_key, a.task_key, a.map_index, a.try_number
    from json_to_recordset(progress) p (
      token bigint, "firstLine" integer, ages text, start integer, length integer, rendered text
    )
    cross join lateral (select * from attempts a where a.token = p.token and a.process_key = worker_key offset 0) a
  ), logged as (
    insert into log_chunks (run_key, task_key, map_index, try_number, first_line, logged_at, ages, lines)
    select run_key, task_key, map_index, try_number, "firstLine", moment, ages::integer[], text_at(texts, start, length)
    from reported where start is not null
    on conflict do nothing
  )
  insert into rendered_fields (run_key, task_key, map_index, try_number, fields)
  select run_key, task_key, map_index, try_number, rendered::json from reported where rendered is not null
  on conflict (run_key, task_key, map_index, try_number) do update set fields = excluded.fields;
end $$;
