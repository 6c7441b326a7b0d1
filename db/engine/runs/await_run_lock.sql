create or replace function millrace_engine.await_run_lock(run_key bigint) returns boolean
language plpgsql set lock_timeout = '50ms' as $$
begin
  perform from runs r where r.run_key = await_run_lock.run_key for no key update;
  return true;
exception when lock_not_available then
  return false;
end $$;
