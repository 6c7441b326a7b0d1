create or replace function millrace.pause_dag(dag_id text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform authorize('operate_dags', dag_id);
  perform audit('pause_dag', dag_id), set_paused(dag_id, true);
end $$;

comment on function millrace.pause_dag is 'Pauses a DAG: no run and no task of it starts. Tasks that are running finish.';
