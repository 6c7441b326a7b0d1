-- The planned run that has an id, skipped, moved or not. All null if there is none.
create or replace function millrace_engine.planned_run_of(dag_key integer, run_id text) returns planned_runs
language sql stable as $$
  select n.* from plans p join planned_runs n on n.dag_key = p.dag_key
  where p.dag_key = planned_run_of.dag_key and n.last_logical_date is null
    and planned_run_id(p, n) = planned_run_of.run_id
$$;
