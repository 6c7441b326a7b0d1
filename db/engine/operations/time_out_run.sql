-- The job that fails a run which is still going at its runTimeout. Locks the run.
create or replace function millrace_engine.time_out_run(payload json) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
declare
  target bigint := payload ->> 'runKey';
  exceeded interval;
begin
  if lock_runs(array[target], true) <> '{}' then
    perform try_job_again('time_out_run', payload);
    return;
  end if;
  select v.run_timeout into exceeded from runs r join dag_versions v using (version_key)
  where r.run_key = target and r.end_date is null and r.error is null and r.start_date + v.run_timeout <= current_moment();
  if found then
    perform fail_run(target, format('The run passed its runTimeout of %s s', date_part('epoch', exceeded)));
  end if;
end $$;
