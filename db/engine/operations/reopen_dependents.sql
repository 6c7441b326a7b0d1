-- Blanks what followed from the old states of changed task instances: final states that were derived, and starts
-- that were decided but have not happened. In a run that was stopped, that includes all the tasks it skipped.
-- The caller has seized the run.
create or replace function millrace_engine.reopen_dependents(run_key bigint, changed instance[]) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  dependents instance[] := array(
    select (ti.task_key, ti.map_index)::instance from rows_of(run_key, reachable_instances(run_key, changed, true)) ti
    where ti.is_derived or ti.state = 'up_for_retry' or (ti.state = 'queued' and ti.resume is null)
    union
    select (ti.task_key, ti.map_index)::instance from task_instances ti
    where ti.run_key = run_key and ti.is_derived and (select r.error from runs r where r.run_key = run_key) is not null
  );
begin
  perform withdraw_instances(run_key, dependents, null), forget_xcoms(run_key, dependents);
end $$;
