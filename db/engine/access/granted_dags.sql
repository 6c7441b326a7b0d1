-- The DAGs for which the caller has a permission by id, or by a tag of their current version. See also may().
create or replace function millrace_engine.granted_dags(permission text) returns table (dag_key integer, dag_id text)
language plpgsql stable rows 10 security definer set search_path = millrace_engine, pg_temp as $$
declare
  ids text[];
  granted_tags text[];
begin
  select array_agg(g.dag_id) filter (where g.dag_id is not null), array_agg(g.tag) filter (where g.tag is not null)
  into ids, granted_tags
  from caller_grants() g where g.permission = granted_dags.permission;

  return query
    select d.dag_key, d.dag_id from dags d where d.dag_id = any (ids)
    union
    select d.dag_key, d.dag_id from dags d join dag_versions v on v.version_key = d.version_key
    where granted_tags is not null and v.tags && granted_tags;
end $$;
