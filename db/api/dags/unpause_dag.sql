create or replace function millrace.unpause_dag(dag_id text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform authorize('operate_dags', dag_id);
  perform audit('unpause_dag', dag_id), set_paused(dag_id, false);
end $$;

comment on function millrace.unpause_dag is
'Lets a paused DAG go on. Its catchup option decides what happens to the intervals that it missed.';
