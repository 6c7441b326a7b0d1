-- Counts ended items towards their mapped tasks, and signals beyond the scope only when there is news:
-- a state not seen before, or the last item. The caller holds the runs' locks.
create or replace function millrace_engine.signals_from_items(ended transition[]) returns signal[]
language plpgsql as $$
declare
  batch record;
  earlier_states integer;
  is_over boolean;
  signals signal[] := '{}';
begin
  for batch in
    select x.run_key, x.version_key, x.task_key, count(*) as items, bit_or(state_bit(x.state)) as states
    from unnest(ended) x where x.map_index >= 0 group by 1, 2, 3
  loop
    select m.states into earlier_states
    from mapped_tasks m where m.run_key = batch.run_key and m.task_key = batch.task_key;

    update mapped_tasks m set unfinished = m.unfinished - batch.items, states = m.states | batch.states
    where m.run_key = batch.run_key and m.task_key = batch.task_key
    returning m.unfinished = 0 into is_over;

    if is_over or batch.states & ~earlier_states > 0 then
      signals := signals || array(
        select (
          batch.run_key, batch.version_key, e.downstream_key, -1,
          (is_over and e.is_direct)::integer, (is_over and e.is_required)::integer,
          states_across(batch.states, e.is_direct, e.is_setup)
        )::signal
        from edges e
        where e.version_key = batch.version_key and e.upstream_key = batch.task_key and not e.is_per_item
      );
    end if;
  end loop;
  return signals;
end $$;
