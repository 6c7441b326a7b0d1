create or replace function millrace.pause_dag(dag_id text) returns void
language sql security definer set search_path = millrace_engine, pg_temp as $$
  select set_paused(dag_id, true)
$$;

comment on function millrace.pause_dag is 'Pauses a DAG: no run and no task of it starts. Tasks that are running finish.';
