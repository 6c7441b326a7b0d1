create or replace function millrace_engine.hold_on(run_key bigint, task_key integer) returns holds
language plpgsql stable as $$
begin
  return hold_for(task_key, (select r.run_id from runs r where r.run_key = hold_on.run_key));
end $$;
