-- The runs that a watch names, newest first. Several manual runs may share a logical date.
create or replace function millrace_engine.watched_runs(wait waits) returns bigint[]
language plpgsql stable as $$
declare
  watched_dag integer := (select d.dag_key from dags d where d.dag_id = wait.watched_dag_id);
begin
  return array(
    select r.run_key from runs r where r.dag_key = watched_dag and r.run_id = wait.watched_run_id
    union
    select r.run_key from runs_dated(watched_dag, wait.watched_logical_date) r
    order by 1 desc
  );
end $$;
