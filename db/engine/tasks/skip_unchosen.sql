-- Records which tasks a branch or short circuit skips, and returns the signals that skip them.
-- A child that also comes after a chosen one is a join, and is kept. Teardowns are never skipped, and an item of a
-- mapped group skips nothing outside it. The caller holds the run's lock.
create or replace function millrace_engine.skip_unchosen(decider transition, follow text[], short_circuit text)
returns signal[]
language plpgsql as $$
declare
  children integer[] := array(
    select e.downstream_key from edges e
    where e.version_key = decider.version_key and e.upstream_key = decider.task_key and e.is_direct
  );
  chosen integer[];
  skipped integer[];
begin
  if short_circuit = 'descendants' then
    skipped := with_descendants(decider.version_key, children);
  else
    chosen := array(select n.task_key from task_names n where n.task_key = any (children) and n.task_id = any (follow));
    skipped := array(select unnest(children) except select unnest(chosen));
    -- Only a child with another parent can be a join, so most branches need no walk.
    if exists (
      select from tasks t where t.version_key = decider.version_key and t.task_key = any (skipped) and t.direct_count > 1
    ) then
      skipped := array(select unnest(skipped) except select unnest(with_descendants(decider.version_key, chosen)));
    end if;
  end if;

  skipped := array(
    select t.task_key from tasks t
    where t.version_key = decider.version_key and t.task_key = any (skipped) and not t.is_teardown
      and (decider.map_index = -1 or t.scope_key = (
        select own.scope_key from tasks own where own.version_key = decider.version_key and own.task_key = decider.task_key
      ))
  );
  update task_instances ti set passed_over = skipped
  where (ti.run_key, ti.task_key, ti.map_index) = (decider.run_key, decider.task_key, decider.map_index);

  return array(
    select (decider.run_key, decider.version_key, k, decider.map_index, 0, 0, passed_over_bit())::signal
    from unnest(skipped) k
  );
end $$;
