-- Ends a process's lease and frees its background jobs. Attempts that it still holds go to the next sweep.
create or replace function millrace_engine.end_process(process_key integer, state process_state) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  ended processes;
begin
  update processes p set state = state, ended_at = current_moment()
  where p.process_key = process_key and p.state = 'alive'
  returning p.* into ended;
  if ended.role = 'scheduler' then
    -- A pool can lock a job just before the renewal that names it. A live one has been named after half a lease.
    perform unlock_jobs(ended.job_pools || array(
      select j.locked_by from millrace_jobs.jobs j where j.locked_at < clock_timestamp() - ended.lease / 2
      except
      select unnest(p.job_pools) from processes p where p.state = 'alive'
    ));
  end if;
end $$;
