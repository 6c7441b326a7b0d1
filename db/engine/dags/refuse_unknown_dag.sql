create or replace function millrace_engine.refuse_unknown_dag(dag_id text) returns void
language plpgsql stable as $$
begin
  raise no_data_found using
    message = format('There is no DAG %L', dag_id),
    hint = 'See millrace.dags, and millrace.import_errors for files that did not load.';
end $$;
