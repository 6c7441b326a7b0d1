-- Whether a hold or skip keeps a queued task instance from starting. A try that resumes is under way, and goes on.
-- The claim asks this, so a hold counts from its commit without locking any run.
create or replace function millrace_engine.stops_next_try(run_key bigint, task_key integer, map_index integer) returns boolean
language plpgsql stable as $$
#variable_conflict use_variable
begin
  return (hold_on(run_key, task_key)).action is not null and (
    select ti.resume is null from task_instances ti where (ti.run_key, ti.task_key, ti.map_index) = (run_key, task_key, map_index)
  );
end $$;
