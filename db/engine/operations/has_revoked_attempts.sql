-- Whether a process of the run is still being killed. Its teardowns wait for that: see restart_instances().
create or replace function millrace_engine.has_revoked_attempts(run_key bigint) returns boolean
language plpgsql stable as $$
begin
  return (select true from attempts a where a.is_revoked and a.run_key = has_revoked_attempts.run_key limit 1) is not null;
end $$;
