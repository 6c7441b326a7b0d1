-- Takes a held task's instances out of the queue, and lets those of a released one go on. The caller holds the run's lock.
create or replace function millrace_engine.decide_again(run_key bigint, task_key integer) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  version_key integer := (select r.version_key from runs r where r.run_key = run_key and r.state = 'running');
  in_line instance[];
begin
  if version_key is null then
    return;
  end if;
  if (hold_on(run_key, task_key)).action is not null and seize_run(run_key) then
    select array_agg((task_key, ti.map_index)::instance) into in_line from task_instances ti
    where ti.run_key = run_key and ti.task_key = task_key and ti.state in ('queued', 'up_for_retry') and ti.resume is null;
  end if;

  if in_line is null then
    perform propagate('{}', array[(run_key, version_key, task_key, -1, 0, 0, 0)::signal]);
  else
    perform withdraw_instances(run_key, in_line, null);
    perform resume_run(run_key);
  end if;
end $$;
