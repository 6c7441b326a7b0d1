-- The return values that go along with a claim, by task id. The runner asks for any that is large, gathered from
-- a mapped task, or missing, which is also how it learns why.
create or replace function millrace_engine.small_inputs(
  run_key bigint, version_key integer, input_keys integer[], scope_key integer, map_index integer
) returns json
language plpgsql as $$
#variable_conflict use_variable
begin
  return (
    select json_object_agg((select n.task_id from task_names n where n.task_key = t.task_key), x.value)
    from tasks t
    cross join lateral (
      select x.value, x.map_index from xcoms x
      where x.run_key = run_key and x.task_key = t.task_key and x.key = 'return_value'
        and x.map_index = case when t.scope_key = scope_key then map_index else -1 end
        -- The stored size is known without reading the value, but may be a 250th of the real one.
        and case
          when pg_column_size(x.value) > 32768 then false
          when pg_column_compression(x.value) is null then true
          else octet_length(x.value::text) <= 32768 end
      offset 0
    ) x
    where t.version_key = version_key and t.task_key = any (input_keys)
      and 'success' = (
        select ti.state from task_instances ti
        where ti.run_key = run_key and ti.task_key = t.task_key and ti.map_index = x.map_index
      )
  );
end $$;
