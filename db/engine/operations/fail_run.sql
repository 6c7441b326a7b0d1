-- Stops a run: tasks that have started fail, and the rest are skipped. If it has started, its teardowns still run,
-- and it ends failed after them. Locks the run.
create or replace function millrace_engine.fail_run(run_key bigint, reason text) returns void
language plpgsql
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
#variable_conflict use_variable
declare
  run runs;
  started instance[];
  unstarted instance[];
begin
  perform seize_run(run_key);
  update runs r set error = reason, has_failing_group = false where r.run_key = run_key returning * into run;
  if not found then
    return;
  end if;
  delete from group_tries g where g.run_key = run_key;
  delete from group_reviews v where v.run_key = run_key;

  select coalesce(array_agg(open.instance) filter (where open.has_started), '{}'),
    coalesce(array_agg(open.instance) filter (where not open.has_started), '{}')
  into started, unstarted
  from (
    select (ti.task_key, ti.map_index)::instance, ti.try_number > ti.cleared_tries from task_instances ti
    where ti.run_key = run_key and state_bit(ti.state) = 0
      and not (run.start_date is not null and (
        select t.is_teardown from tasks t where t.version_key = run.version_key and t.task_key = ti.task_key
      ))
  ) open (instance, has_started);

  perform force_state(run_key, started, 'failed', reason), force_state(run_key, unstarted, 'skipped', reason, true);
  perform resume_run(run_key);
end $$;
