create or replace function millrace_engine.authorized_dag_key(permission text, dag_id text) returns integer
language plpgsql stable as $$
begin
  perform authorize(permission, dag_id);
  return dag_key_of(dag_id);
end $$;
