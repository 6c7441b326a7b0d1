-- The edges into a task instance, each with whether its upstream task is pending and the final states that it has had.
-- An upstream task that the run lacks is left out.
create or replace function millrace_engine.upstream_of(run_key bigint, version_key integer, task_key integer, map_index integer)
returns table (
  upstream_key integer, is_direct boolean, is_required boolean, is_setup boolean, state task_state, is_pending boolean, states integer
)
language sql stable as $$
  select e.upstream_key, e.is_direct, e.is_required, e.is_setup, up.*
  from edges e
  cross join lateral (
    select u.state, state_bit(u.state) = 0, state_bit(u.state) from task_instances u
    where u.run_key = upstream_of.run_key and u.task_key = e.upstream_key
      and u.map_index = case when e.is_per_item then upstream_of.map_index else -1 end
    union all
    select null, m.unfinished > 0, m.states from mapped_tasks m
    where m.run_key = upstream_of.run_key and m.task_key = e.upstream_key and not e.is_per_item
    offset 0
  ) up
  where e.version_key = upstream_of.version_key and e.downstream_key = upstream_of.task_key
$$;
