-- Refuses an operation that names a task or an item which the run doesn't have.
create or replace function millrace_engine.check_instances_exist(run_key bigint, task_keys integer[], map_indexes integer[])
returns void
language plpgsql stable
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
#variable_conflict use_variable
declare
  missing text;
begin
  select format('task %L', (select n.task_id from task_names n where n.task_key = k)) into missing
  from unnest(task_keys) k
  where (select true from task_instances ti where ti.run_key = run_key and ti.task_key = k limit 1) is null;

  if missing is null then
    select format('item %s of these tasks', i) into missing
    from (
      select unnest(map_indexes)
      except
      select ti.map_index from task_instances ti where ti.run_key = run_key and (task_keys is null or ti.task_key = any (task_keys))
    ) absent (i);
  end if;
  if missing is not null then
    raise no_data_found using message = format('This run has no %s', missing), hint = 'See millrace.task_instances.';
  end if;
end $$;
