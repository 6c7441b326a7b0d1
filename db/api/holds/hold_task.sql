create or replace function millrace.hold_task(dag_id text, run_id text, task_id text, reason text default null) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp set jit = off as $$
begin
  perform place_hold(dag_id, run_id, task_id, 'hold', null, reason);
end $$;

comment on function millrace.hold_task is
'Keeps a task from starting until release_task(), while other branches go on. The run is a live one, or one in upcoming_runs; null means every run until further notice. A try that is under way goes on.';
