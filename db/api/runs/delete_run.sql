create or replace function millrace.delete_run(dag_id text, run_id text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform delete_runs(array[authorized_run_key('delete_dags', dag_id, run_id)]);
  perform audit('delete_run', dag_id, run_id);
end $$;

comment on function millrace.delete_run is 'Deletes a run that is not running, with its task instances, tries, logs and XComs.';
