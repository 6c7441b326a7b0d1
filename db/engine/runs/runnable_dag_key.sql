-- As authorized_dag_key(), for a DAG that can still make runs.
create or replace function millrace_engine.runnable_dag_key(permission text, dag_id text) returns integer
language plpgsql stable as $$
declare
  found_key integer := authorized_dag_key(permission, dag_id);
begin
  if (select d.is_removed from dags d where d.dag_key = found_key) then
    raise object_not_in_prerequisite_state using
      message = format('DAG %L has been removed from the DAGs folder', dag_id),
      hint = 'Put its file back to run it again. Its history is kept.';
  end if;
  return found_key;
end $$;
