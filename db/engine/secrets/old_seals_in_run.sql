create or replace function millrace_engine.old_seals_in_run(run_key bigint) returns text[]
language sql stable set search_path = millrace_engine, pg_temp as $$
  select array(select distinct s.sealed from old_task_seals() s where s.run_key = old_seals_in_run.run_key)
$$;
