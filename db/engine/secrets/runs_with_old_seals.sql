create or replace function millrace_engine.runs_with_old_seals() returns bigint[]
language sql stable set search_path = millrace_engine, pg_temp as $$
  select array(select distinct s.run_key from old_task_seals() s)
$$;
