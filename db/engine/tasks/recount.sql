-- Works out all of a run's counters afresh from its tasks' states. An upstream task that the run lacks is ignored.
-- The caller holds the run's lock.
create or replace function millrace_engine.recount(run_key bigint) returns void
language plpgsql
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
#variable_conflict use_variable
declare
  version_key integer;
  passing signal;
begin
  update runs r set unfinished = (
    select count(*) from task_instances ti where ti.run_key = run_key and state_bit(ti.state) = 0
  )
  where r.run_key = run_key
  returning r.version_key into version_key;

  update mapped_tasks m set (unfinished, states) = (
    select count(*) filter (where state_bit(ti.state) = 0), bit_or(state_bit(ti.state))
    from task_instances ti where ti.run_key = run_key and ti.task_key = m.task_key
  )
  where m.run_key = run_key;

  update task_instances ti set (direct_pending, required_pending, upstream_states) = (
    select count(*) filter (where up.is_pending and up.is_direct),
      count(*) filter (where up.is_pending and up.is_required),
      coalesce(bit_or(states_across(up.states, up.is_direct, up.is_setup)), 0)
    from upstream_of(run_key, version_key, ti.task_key, ti.map_index) up
  )
  where ti.run_key = run_key and ti.state = 'none';

  for passing in
    select run_key, version_key, unnest(ti.passed_over), ti.map_index, 0, 0, passed_over_bit()
    from task_instances ti where ti.run_key = run_key and ti.passed_over is not null
  loop
    update task_instances ti set upstream_states = ti.upstream_states | passing.states
    where ti.run_key = run_key and ti.task_key = passing.task_key and ti.state = 'none'
      and ti.map_index between passing.map_index and coalesce(nullif(passing.map_index, -1), 2147483647);
  end loop;
end $$;
