create or replace function millrace_engine.runnable_dag_key(dag_id text) returns integer
language plpgsql stable as $$
declare
  found_key integer := (select d.dag_key from dags d where d.dag_id = runnable_dag_key.dag_id and not d.is_removed);
begin
  if found_key is null then
    perform dag_key_of(dag_id);
    raise object_not_in_prerequisite_state using
      message = format('DAG %L has been removed from the DAGs folder', dag_id),
      hint = 'Put its file back to run it again. Its history is kept.';
  end if;
  return found_key;
end $$;
