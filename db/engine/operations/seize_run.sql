-- Locks a run, waiting if need be, and then its ready rows, which claims skip. After that none of its task
-- instances changes until this transaction ends. Returns false if the run has been deleted.
create or replace function millrace_engine.seize_run(run_key bigint) returns boolean
language plpgsql as $$
begin
  perform from runs r where r.run_key = seize_run.run_key for no key update;
  if not found then
    return false;
  end if;
  perform from ready q where q.run_key = seize_run.run_key for update;
  return true;
end $$;
