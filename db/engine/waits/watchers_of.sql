-- The deferred task instances that wait for a state in this run.
create or replace function millrace_engine.watchers_of(dag_key integer, run_id text, logical_date timestamptz)
returns setof waits
language sql stable as $$
  select w.* from dags d
  cross join lateral (
    select * from waits w where w.watched_dag_id = d.dag_id and w.watched_run_id = watchers_of.run_id
    union all
    select * from waits w where w.watched_dag_id = d.dag_id and w.watched_logical_date = watchers_of.logical_date
  ) w
  where d.dag_key = watchers_of.dag_key
$$;
