create or replace function millrace.restore_run(dag_id text, run_id text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
declare
  change plan_changes := begin_plan_change(dag_id, run_id, may_be_idle => true);
begin
  if change.is_skipped is null then
    raise object_not_in_prerequisite_state using
      message = format('The run %L of %L has been neither skipped nor moved', run_id, dag_id),
      hint = 'There is nothing to restore. See its state in millrace.upcoming_runs.';
  elsif change.is_passed then
    raise object_not_in_prerequisite_state using
      message = format('The run %L of %L was due at %s, which has passed', run_id, dag_id, iso_time(change.original_run_at)),
      hint = 'Give it another time, or ''now'', with millrace.move_run.';
  end if;
  delete from plan_changes c where c.dag_key = change.dag_key and c.logical_date = change.logical_date;
  perform audit('restore_run', dag_id, run_id);
end $$;

comment on function millrace.restore_run is 'Undoes skip_run and move_run, so that the run starts when its schedule says.';
