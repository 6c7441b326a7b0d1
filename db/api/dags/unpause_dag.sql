create or replace function millrace.unpause_dag(dag_id text) returns void
language sql security definer set search_path = millrace_engine, pg_temp as $$
  select set_paused(dag_id, false)
$$;

comment on function millrace.unpause_dag is
'Lets a paused DAG go on. Its catchup option decides what happens to the intervals that it missed.';
