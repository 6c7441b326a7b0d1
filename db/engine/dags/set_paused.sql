-- Workers only read a DAG's row, so an uncommitted change here holds none of them up.
create or replace function millrace_engine.set_paused(dag_id text, is_paused boolean) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  dag_key integer := dag_key_of(dag_id);
begin
  update dags d set is_paused = is_paused where d.dag_key = dag_key and d.is_paused <> is_paused;
  if found then
    perform dag_changed(dag_key), request_dags(array[dag_key]);
  end if;
end $$;
