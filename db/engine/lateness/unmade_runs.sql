-- The runs of a DAG that are due and that no scheduler has made yet.
create or replace function millrace_engine.unmade_runs(dag_key integer, moment timestamptz) returns setof timed_run
language sql stable as $$
  select n.dag_key, null::bigint, 'scheduled__' || iso_time(n.logical_date), n.logical_date, n.interval_end, n.run_at,
    null::timestamptz, null::timestamptz, 'unmade'
  from plans p join planned_runs n using (dag_key)
  where p.dag_key = unmade_runs.dag_key and p.is_active and n.run_at <= moment
    -- One that a later run has overtaken is late all the same.
    and not is_passed_over(p, n, null, moment)
    and not exists (
      select from runs r where (r.dag_key, r.logical_date) = (n.dag_key, n.logical_date) and r.run_type in ('scheduled', 'backfill')
    )
$$;
