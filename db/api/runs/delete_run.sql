create or replace function millrace.delete_run(dag_id text, run_id text) returns void
language sql security definer set search_path = millrace_engine, pg_temp as $$
  select delete_runs(array[run_key_of(dag_id, run_id)])
$$;

comment on function millrace.delete_run is 'Deletes a run that is not running, with its task instances, tries, logs and XComs.';
