-- Adds the job for the runTimeout of a run that is under way, when its start or its version has changed.
create or replace function millrace_engine.arm_run_timeout(run_key bigint) returns void
language sql volatile as $$
  select add_jobs(array(
    select ('time_out_run', json_build_object('runKey', r.run_key), r.start_date + v.run_timeout)::job
    from runs r cross join lateral (select v.run_timeout from dag_versions v where v.version_key = r.version_key offset 0) v
    where r.run_key = arm_run_timeout.run_key and r.end_date is null and r.start_date + v.run_timeout is not null
  ))
$$;
