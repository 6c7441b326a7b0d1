-- Records a try of a callback with its log. One that failed is tried again after 2, 8, 32 and 128 seconds.
create or replace function millrace_engine.end_callback(callback_key bigint, try_number integer, error text, log json)
returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  moment timestamptz := current_moment();
  outcome callback_state := case when error is null then 'success' when try_number >= 5 then 'failed' else 'queued' end;
begin
  update callbacks c set state = outcome, error = error, ended_at = case when outcome <> 'queued' then moment end,
    saved_state = case when outcome = 'queued' then c.saved_state end
  where c.callback_key = callback_key and c.tries = try_number and c.state = 'queued';
  if not found then
    return;
  end if;

  insert into callback_log_chunks
  select callback_key, try_number, chunk."firstLine", moment, chunk.ages, chunk.lines
  from json_to_recordset(log) chunk ("firstLine" integer, ages integer[], lines text)
  on conflict do nothing;
  if outcome = 'queued' then
    perform add_jobs(array[
      ('run_callback', json_build_object('callbackKey', callback_key), moment + 4 ^ try_number * interval '0.5 seconds')::job
    ]);
  end if;
end $$;
