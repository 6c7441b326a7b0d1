-- Forgets that a run was cancelled or timed out. One that was still tearing down gets a whole runTimeout again,
-- as one that had ended does when it is next admitted. The caller has seized the run.
create or replace function millrace_engine.lift_stop(run_key bigint) returns void
language plpgsql as $$
declare
  deadline timestamptz;
begin
  update runs r set error = null, start_date = case when r.end_date is null then current_moment() else r.start_date end
  where r.run_key = lift_stop.run_key and r.error is not null
  returning r.start_date + (
    select v.run_timeout from dag_versions v where v.version_key = r.version_key and r.end_date is null
  ) into deadline;
  perform add_jobs(array[('time_out_run', json_build_object('runKey', run_key), deadline)::job]) where deadline is not null;
end $$;
