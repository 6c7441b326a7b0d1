-- A DAG's runs with one logical date. As a range of pairs, the date can't be looked up in latest_runs, where every DAG
-- that is due together shares it.
create or replace function millrace_engine.runs_dated(dag integer, moment timestamptz) returns setof runs
language sql stable as $$
  select * from runs r where r.dag_key = dag and (r.dag_key, r.logical_date) between (dag, moment) and (dag, moment)
$$;
