-- The return values that go along with a claim, by task id. The runner asks for any that is large, gathered from
-- a mapped task, or missing, which is also how it learns why. It returns a set so that it is inlined.
create or replace function millrace_engine.small_inputs(
  run bigint, version integer, inputs integer[], scope integer, item integer
) returns setof json
language sql stable rows 1 as $$
  select json_object_agg((select n.task_id from task_names n where n.task_key = t.task_key), x.value)
  from tasks t
  cross join lateral (
    select x.value, x.map_index from xcoms x
    where x.run_key = run and x.task_key = t.task_key and x.key = 'return_value'
      and x.map_index = case when t.scope_key = scope then item else -1 end
      -- The stored size is known without reading the value, but may be a 250th of the real one.
      and case
        when pg_column_size(x.value) > 32768 then false
        when pg_column_compression(x.value) is null then true
        else octet_length(x.value::text) <= 32768 end
    offset 0
  ) x
  where t.version_key = version and t.task_key = any (inputs)
    and 'success' = (
      select ti.state from task_instances ti
      where ti.run_key = run and ti.task_key = t.task_key and ti.map_index = x.map_index
    )
$$;
