-- A batch of a DAG's runs that wait for their interval, with the schedule to work it out from.
create or replace function millrace_engine.unresolved_runs(dag_key integer)
returns table (version_key integer, schedule jsonb, run_keys bigint[], logical_dates timestamptz[])
language sql stable set search_path = millrace_engine, pg_temp as $$
  select v.version_key, v.schedule, r.run_keys, r.logical_dates
  from dags d join dag_versions v on v.version_key = d.version_key, (
    select array_agg(r.run_key) as run_keys, array_agg(r.logical_date) as logical_dates from (
      select r.run_key, r.logical_date from runs r
      where r.dag_key = unresolved_runs.dag_key and r.data_interval_start is null
      order by r.run_key limit 1000
    ) r
  ) r
  where d.dag_key = unresolved_runs.dag_key and r.run_keys is not null
$$;
