-- Gives task instances a final state as a person asked, and has the run go on from there. Locks the run.
create or replace function millrace_engine.mark_instances(run_key bigint, targets instance[], state task_state) returns void
language plpgsql
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
begin
  if not seize_run(run_key) then
    return;
  end if;
  -- Those that are in that state already keep their try, and a branch its choice.
  update task_instances ti set is_derived = false
  where ti.run_key = mark_instances.run_key and ti.is_derived
    and ((ti.task_key, ti.map_index) in (select * from unnest(targets))) is true;
  perform force_state(run_key, array(
    select (ti.task_key, ti.map_index)::instance from rows_of(run_key, targets) ti where ti.state <> mark_instances.state
  ), state, format('It was marked as %s', state));

  perform reopen_dependents(run_key, targets);
  perform lift_stop(run_key);
  perform resume_run(run_key);
end $$;
