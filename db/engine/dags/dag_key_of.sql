create or replace function millrace_engine.dag_key_of(dag_id text) returns integer
language plpgsql stable as $$
declare
  found_key integer := (select d.dag_key from dags d where d.dag_id = dag_key_of.dag_id);
begin
  if found_key is null then
    raise no_data_found using
      message = format('There is no DAG %L', dag_id),
      hint = 'See millrace.dags, and millrace.import_errors for files that did not load.';
  end if;
  return found_key;
end $$;
