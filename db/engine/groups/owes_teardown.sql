-- Whether a failing group's task instances include a teardown that has something to tear down and can still run.
-- One that comes after a task which waits for a failing group can't, and waiting for it might never end.
create or replace function millrace_engine.owes_teardown(run_key bigint, version_key integer, members instance[]) returns boolean
language plpgsql stable as $$
#variable_conflict use_variable
declare
  owed integer[] := array(
    select ti.task_key from rows_of(run_key, members) ti
    where ti.state = 'none' and ti.upstream_states & states_across(state_bit('success'), false, true) > 0
      and (select t.is_teardown from tasks t where t.version_key = version_key and t.task_key = ti.task_key)
  );
begin
  return owed <> '{}' and not owed <@ with_descendants(version_key, array(
    select t.task_key from tasks t
    where t.version_key = version_key and t.after_groups <> '{}' and failing_group(run_key, t.after_groups) is not null
      and (select true from task_instances ti where ti.run_key = run_key and ti.task_key = t.task_key and ti.state = 'none' limit 1)
  ));
end $$;
