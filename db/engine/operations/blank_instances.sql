-- The part of a clear that undoes task instances: they get their retries back, and their XComs and items go.
-- The caller has seized the run, and resumes it afterwards.
create or replace function millrace_engine.blank_instances(run_key bigint, targets instance[]) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  scopes integer[] := stale_scopes(run_key, targets);
begin
  perform withdraw_instances(run_key, targets, 'It was cleared while it ran'), forget_xcoms(run_key, targets);
  update task_instances ti set cleared_tries = ti.try_number, lost_tries = 0, first_start_date = null
  where ti.run_key = run_key and ((ti.task_key, ti.map_index) in (select * from unnest(targets))) is true;
  perform reopen_dependents(run_key, targets);

  perform collapse_tasks(run_key, array(
    select t.task_key from tasks t
    where t.version_key = (select r.version_key from runs r where r.run_key = run_key) and t.scope_key = any (scopes)
      and exists (select from mapped_tasks m where m.run_key = run_key and m.task_key = t.task_key)
  ));
  perform lift_stop(run_key);
end $$;
