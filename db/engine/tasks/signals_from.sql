-- What the end of these task instances means for the counters downstream, one signal for each target.
-- An item of a mapped task speaks only to the same item in its group; the task as a whole speaks to the rest.
create or replace function millrace_engine.signals_from(ended transition[]) returns signal[]
language plpgsql as $$
begin
  return array(
    select (
      x.run_key, x.version_key, e.downstream_key, x.map_index,
      count(*) filter (where e.is_direct), count(*) filter (where e.is_required),
      bit_or(states_across(state_bit(x.state), e.is_direct, e.is_setup))
    )::signal
    from unnest(ended) x
    cross join lateral (
      select * from edges e where e.version_key = x.version_key and e.upstream_key = x.task_key offset 0
    ) e
    where x.map_index = -1 or e.is_per_item
    group by x.run_key, x.version_key, e.downstream_key, x.map_index
  );
end $$;
