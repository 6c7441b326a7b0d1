-- Puts one placeholder back in place of all of each task's instances, which have been withdrawn.
-- The caller has seized the run, and recounts it afterwards.
create or replace function millrace_engine.collapse_tasks(run_key bigint, task_keys integer[]) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  delete from mapped_items i where i.run_key = run_key and i.scope_key = any (task_keys);
  delete from mapped_tasks m where m.run_key = run_key and m.task_key = any (task_keys);
  delete from task_instances ti where ti.run_key = run_key and ti.task_key = any (task_keys);

  insert into task_instances (run_key, task_key, state, direct_pending, required_pending, try_number, cleared_tries)
  select run_key, k,
    case when exists (select from attempts a where a.is_revoked and a.run_key = run_key and a.task_key = k)
      then 'restarting'::task_state else 'none' end,
    0, 0, made, made
  from unnest(task_keys) k cross join last_past_try(run_key, k, -1) made;
end $$;
