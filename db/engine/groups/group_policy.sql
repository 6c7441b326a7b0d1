-- How a group is retried. One that is mapped, or inside a mapped one, is retried for each item apart.
create or replace function millrace_engine.group_policy(
  version_key integer, group_id text, out retries integer, out retry_delay interval, out is_per_item boolean
)
language sql stable as $$
  select (path -> -1 ->> 'retries')::integer, (path -> -1 ->> 'retryDelayMs')::float8 * interval '1 ms', path @> '[{"isMapped": true}]'
  from (select group_paths(v.task_groups) -> group_id from dag_versions v where v.version_key = group_policy.version_key offset 0) g (path)
$$;
