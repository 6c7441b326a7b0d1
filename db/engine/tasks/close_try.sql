-- Moves a task instance's latest try, if it has one, to past_tries, and leaves it blank in the given state.
-- The caller holds the run's lock, and has removed any ready row.
create or replace function millrace_engine.close_try(
  run_key bigint, task_key integer, map_index integer, next_state task_state, interruption text default null
) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  with kept as (
    insert into past_tries (
      run_key, task_key, map_index, try_number, version_key, process_key, start_date, end_date, state, error
    )
    select run_key, task_key, map_index, ti.try_number, ti.version_key, ti.process_key,
      ti.start_date, coalesce(ti.end_date, current_moment()),
      case when state_bit(ti.state) > 0 then ti.state else 'failed' end,
      case when ti.end_date is null then interruption else ti.error end
    from task_instances ti
    where (ti.run_key, ti.task_key, ti.map_index) = (run_key, task_key, map_index) and ti.process_key is not null
  )
  update task_instances ti set
    state = next_state, is_derived = false, process_key = null, version_key = null, start_date = null, end_date = null,
    error = null, resume = null, passed_over = null
  where (ti.run_key, ti.task_key, ti.map_index) = (run_key, task_key, map_index);
end $$;
