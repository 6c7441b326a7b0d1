-- The task instances that a person means: null task ids are all tasks, and null map indexes all items.
create or replace function millrace_engine.named_instances(
  run_key bigint, task_keys integer[], map_indexes integer[], downstream boolean, upstream boolean
) returns instance[]
language plpgsql stable
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
#variable_conflict use_variable
declare
  seeds instance[] := array(
    select (ti.task_key, ti.map_index)::instance from task_instances ti
    where ti.run_key = run_key and (task_keys is null or ti.task_key in (select unnest(task_keys)))
      and (map_indexes is null or ti.map_index in (select unnest(map_indexes)))
  );
begin
  return existing_instances(run_key, seeds
    || case when downstream then reachable_instances(run_key, seeds, true) end
    || case when upstream then reachable_instances(run_key, seeds, false) end);
end $$;
