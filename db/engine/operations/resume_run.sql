-- Has a run go on from its tasks' states as they now stand. One that had ended is queued again if it has work.
-- The caller has seized the run.
create or replace function millrace_engine.resume_run(run_key bigint) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  run runs;
begin
  delete from waits w where w.run_key = run_key and w.kind = 'past';
  perform recount(run_key);
  select * into run from runs r where r.run_key = run_key;

  if run.state = 'running' then
    perform advance_runs(array[run_key]);
  elsif run.state <> 'queued' and run.unfinished > 0 then
    update runs r set state = 'queued', gate = 'open', start_date = null, end_date = null,
      -- Its conf, its version or its DAG's limitPerKey may have changed since it was made.
      concurrency_key = (
        select key_value(d.key_path, r.version_key, r.conf, null) from dags d where d.dag_key = r.dag_key and d.key_path is not null
      )
    where r.run_key = run_key;
  elsif run.unfinished = 0 and run.state is distinct from final_state(run) then
    perform end_runs(array[run_key]);
  end if;
  perform tell_observers(array[run_key]), wake_workers();
end $$;
