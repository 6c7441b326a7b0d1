create or replace function millrace.skip_run(dag_id text, run_id text, reason text default null) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
declare
  change plan_changes := begin_plan_change(dag_id, run_id);
begin
  if change.is_skipped then
    raise object_not_in_prerequisite_state using
      message = format('The run %L of %L is already skipped', run_id, dag_id),
      hint = 'To have it run after all, use millrace.restore_run.';
  end if;
  change.is_skipped := true;
  -- It can be taken back until its own time or, if that has passed, the one that it was put off to.
  change.moved_to := case when change.is_passed then change.moved_to end;
  perform store_plan_change(change, reason);
  perform audit('skip_run', dag_id, run_id, details => jsonb_build_object('reason', reason));
end $$;

comment on function millrace.skip_run is
'Leaves out one of millrace.upcoming_runs. Once its time has passed it is in millrace.missed_intervals, and can be backfilled.';
