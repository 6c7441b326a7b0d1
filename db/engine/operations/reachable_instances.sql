-- The seeds and everything downstream, or upstream, of them. Within a mapped group it keeps to the same item.
-- A seed's map index of -1 stands for all of the task's instances.
create or replace function millrace_engine.reachable_instances(run_key bigint, seeds instance[], is_downstream boolean)
returns instance[]
language plpgsql stable as $$
#variable_conflict use_variable
declare
  version_key integer := (select r.version_key from runs r where r.run_key = run_key);
begin
  return existing_instances(run_key, array(
    with recursive reached (task_key, map_index) as (
      select * from unnest(seeds)
      union
      select e.task_key, case when e.is_per_item then r.map_index else -1 end
      from reached r
      cross join lateral (
        select e.downstream_key, e.is_per_item from edges e
        where is_downstream and e.version_key = version_key and e.upstream_key = r.task_key
        union all
        select e.upstream_key, e.is_per_item from edges e
        where not is_downstream and e.version_key = version_key and e.downstream_key = r.task_key
        offset 0
      ) e (task_key, is_per_item)
    )
    select (task_key, map_index)::instance from reached
  ));
end $$;
