-- What an operation is about to touch, for its caller.
create or replace function millrace_engine.describe_instances(run_key bigint, instances instance[])
returns setof touched_instance
language sql stable
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
  select (select r.run_id from runs r where r.run_key = ti.run_key),
    (select n.task_id from task_names n where n.task_key = ti.task_key), ti.map_index, nullif(ti.state, 'none')::text
  from rows_of(run_key, instances) ti order by ti.task_key, ti.map_index
$$;
