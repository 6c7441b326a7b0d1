create or replace function millrace.skip_task(
  dag_id text, run_id text, task_id text, reason text default null, outcome text default 'skipped'
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp set jit = off as $$
begin
  perform authorize('operate_dags', dag_id);
  if outcome is null or outcome not in ('skipped', 'success') then
    raise invalid_parameter_value using
      message = format('A task that is skipped in advance can''t end as %L', outcome),
      hint = 'Give skipped, or success to have the tasks after it run as usual.';
  end if;
  perform place_hold(dag_id, run_id, task_id, 'skip', outcome::task_state, reason);
end $$;

comment on function millrace.skip_task is
'Has a task end without running when its turn comes: as skipped, or as success so that the tasks after it run. The run is given as for hold_task(), and release_task() takes it back.';
