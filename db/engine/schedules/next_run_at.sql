-- When the DAG's next scheduled run starts. In the past while the DAG is behind.
create or replace function millrace_engine.next_run_at(dag_key integer) returns timestamptz
language sql stable set search_path = millrace_engine, pg_temp as $$
  select min(e.run_at) from expected_runs e where e.dag_key = next_run_at.dag_key
$$;
