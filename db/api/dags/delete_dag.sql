create or replace function millrace.delete_dag(dag_id text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
declare
  target integer := authorized_dag_key('delete_dags', dag_id);
  versions integer[] := array(select v.version_key from dag_versions v where v.dag_key = target);
begin
  perform audit('delete_dag', dag_id);
  perform delete_runs(array(select r.run_key from runs r where r.dag_key = target));
  delete from dags d where d.dag_key = target and d.is_removed;
  if found then
    delete from tasks where version_key = any (versions);
    delete from edges where version_key = any (versions);
  else
    perform set_paused(dag_id, true);
    raise notice 'The history of % is deleted. Its file still defines it, so it stays, paused.', dag_id;
  end if;
end $$;

comment on function millrace.delete_dag is
'Deletes all runs of a DAG, none of which may be running. The DAG itself goes too if its file no longer defines it; otherwise it is paused.';
