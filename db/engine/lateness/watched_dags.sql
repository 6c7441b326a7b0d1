-- The DAGs that have alarms. A deadline that passed before a DAG had any, or before it was unpaused, is no news.
create or replace function millrace_engine.watched_dags(checked_until timestamptz) returns setof watched_dag
language sql stable as $$
  select d.dag_key, v.version_key, v.alarms, known_zone(v.schedule ->> 'timezone'), greatest(
    checked_until,
    (select min(f.created_at) from dag_versions f where f.dag_key = d.dag_key and f.alarms is not null),
    (select p.resumed_at from plans p where p.dag_key = d.dag_key and p.resume_reason in ('new', 'paused'))
  )
  from dags d join dag_versions v on v.version_key = d.version_key
  where v.alarms is not null
$$;
