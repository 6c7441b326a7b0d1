-- Forgets that a run was cancelled or timed out. One that was still tearing down gets a whole runTimeout again,
-- as one that had ended does when it is next admitted. The caller has seized the run.
create or replace function millrace_engine.lift_stop(run_key bigint) returns void
language plpgsql as $$
begin
  update runs r set error = null, start_date = case when r.end_date is null then current_moment() else r.start_date end
  where r.run_key = lift_stop.run_key and r.error is not null;
  if found then
    perform arm_run_timeout(run_key);
  end if;
end $$;
