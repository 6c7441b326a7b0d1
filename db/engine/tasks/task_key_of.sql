create or replace function millrace_engine.task_key_of(dag_id text, task_id text) returns integer
language plpgsql stable as $$
#variable_conflict use_variable
declare
  dag_key integer := dag_key_of(dag_id);
  found_key integer := (select n.task_key from task_names n where n.dag_key = dag_key and n.task_id = task_id);
begin
  if found_key is null then
    raise no_data_found using message = format('DAG %L has no task %L', dag_id, task_id), hint = 'See millrace.tasks.';
  end if;
  return found_key;
end $$;
