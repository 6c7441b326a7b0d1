-- For each of a version's groups, the list of those that lead to it, outermost first and itself last.
create or replace function millrace_engine.group_paths(task_groups jsonb) returns jsonb
language sql immutable set enable_hashjoin = on as $$
  with recursive paths (group_id, path) as (
    select g ->> 'groupId', jsonb_build_array(g) from jsonb_array_elements(task_groups) g where g ->> 'parentId' is null
    union all
    select g ->> 'groupId', p.path || g from paths p join jsonb_array_elements(task_groups) g on g ->> 'parentId' = p.group_id
  )
  select jsonb_object_agg(group_id, path) from paths
$$;
