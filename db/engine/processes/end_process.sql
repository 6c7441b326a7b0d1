-- Ends a process's lease and frees its background jobs. Attempts that it still holds go to the next sweep.
create or replace function millrace_engine.end_process(process_key integer, state process_state) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  pools text[];
begin
  update processes p set state = state, ended_at = current_moment()
  where p.process_key = process_key and p.state = 'alive'
  returning p.job_pools into pools;
  if found then
    perform unlock_jobs(pools);
  end if;
end $$;
