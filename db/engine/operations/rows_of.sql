create or replace function millrace_engine.rows_of(run_key bigint, instances instance[]) returns setof task_instances
language sql stable as $$
  select ti.* from unnest(instances) i
  cross join lateral (
    select * from task_instances ti
    where (ti.run_key, ti.task_key, ti.map_index) = (rows_of.run_key, i.task_key, i.map_index) offset 0
  ) ti
$$;
