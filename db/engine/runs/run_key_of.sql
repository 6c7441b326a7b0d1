create or replace function millrace_engine.run_key_of(dag_id text, run_id text) returns bigint
language plpgsql stable as $$
#variable_conflict use_variable
declare
  dag_key integer := dag_key_of(dag_id);
  found_key bigint := (select r.run_key from runs r where r.dag_key = dag_key and r.run_id = run_id);
begin
  if found_key is null then
    raise no_data_found using
      message = format('DAG %L has no run %L', dag_id, run_id), hint = 'See millrace.dag_runs.';
  end if;
  return found_key;
end $$;
