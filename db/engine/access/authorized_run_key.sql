create or replace function millrace_engine.authorized_run_key(permission text, dag_id text, run_id text) returns bigint
language plpgsql stable as $$
begin
  perform authorize(permission, dag_id);
  return run_key_of(dag_id, run_id);
end $$;
