-- The DAG files whose code and errors the caller sees by id or tag: those that speak of no other DAG.
create or replace function millrace_engine.granted_files() returns setof text
language sql stable rows 10 security definer set search_path = millrace_engine, pg_temp as $$
  with granted as materialized (select * from granted_dags('read_dags')), mentions as (
    select d.filename, d.dag_id from dags d
    union all
    select b.filename, d.dag_id from bundles b join dag_versions v using (bundle_hash) join dags d using (dag_key)
    union all
    select f.filename, unnest(f.refused_ids) from seen_files f
  )
  select m.filename from mentions m group by m.filename having bool_and(m.dag_id in (select g.dag_id from granted g))
$$;
