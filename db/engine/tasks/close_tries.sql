-- Moves each task instance's latest try, if it has one, to past_tries, and leaves it blank in the given state.
-- The caller holds the run's lock, and has removed any ready rows.
create or replace function millrace_engine.close_tries(
  run_key bigint, instances instance[], next_state task_state, interruption text default null
) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  with closed as (
    select ti.* from unnest(instances) i
    cross join lateral (
      select ti.ctid as row_id, ti.* from task_instances ti
      where (ti.run_key, ti.task_key, ti.map_index) = (run_key, i.task_key, i.map_index) offset 0
    ) ti
  ), kept as (
    insert into past_tries (
      run_key, task_key, map_index, try_number, version_key, process_key, start_date, end_date, state, error
    )
    select run_key, c.task_key, c.map_index, c.try_number, c.version_key, c.process_key,
      c.start_date, coalesce(c.end_date, current_moment()),
      case when state_bit(c.state) > 0 then c.state else 'failed' end,
      case when c.end_date is null then interruption else c.error end
    from closed c where c.process_key is not null
  )
  update task_instances ti set
    state = next_state, is_derived = false, process_key = null, version_key = null, start_date = null, end_date = null,
    error = null, resume = null, passed_over = null
  from closed c where ti.ctid = c.row_id;
end $$;
