-- Stops a run: tasks that have started fail, and the rest are skipped. Teardowns still run, and the run ends failed
-- after them. Locks the run.
create or replace function millrace_engine.fail_run(run_key bigint, reason text) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  run runs;
  started instance[];
  unstarted instance[];
begin
  perform seize_run(run_key);
  update runs r set error = reason where r.run_key = run_key returning * into run;
  if not found then
    return;
  end if;

  select coalesce(array_agg(open.instance) filter (where open.has_started), '{}'),
    coalesce(array_agg(open.instance) filter (where not open.has_started), '{}')
  into started, unstarted
  from (
    select (ti.task_key, ti.map_index)::instance, ti.process_key is not null from task_instances ti
    where ti.run_key = run_key and state_bit(ti.state) = 0
      and not (run.state = 'running' and (
        select t.is_teardown from tasks t where t.version_key = run.version_key and t.task_key = ti.task_key
      ))
  ) open (instance, has_started);

  perform force_state(run_key, started, 'failed', reason), force_state(run_key, unstarted, 'skipped', reason, true);
  perform resume_run(run_key);
end $$;
