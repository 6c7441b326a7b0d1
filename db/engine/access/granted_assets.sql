-- The assets that are updated or awaited by the DAGs that the caller sees by id or tag.
create or replace function millrace_engine.granted_assets() returns setof text
language sql stable rows 10 security definer set search_path = millrace_engine, pg_temp as $$
  select s.uri from asset_subscriptions s where s.dag_key in (select granted_keys('dag'))
  union
  select unnest(t.outlets) from tasks t where t.version_key in (select granted_keys('version'))
$$;
