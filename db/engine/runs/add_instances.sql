-- Gives a run an instance of each task of its version that applies at its logical date.
-- Returns how many. The caller has created or locked the run.
create or replace function millrace_engine.add_instances(
  run_key bigint, version_key integer, logical_date timestamptz, only_task_keys integer[]
) returns integer
language plpgsql as $$
#variable_conflict use_variable
declare
  added integer;
begin
  insert into task_instances (run_key, task_key, direct_pending, required_pending)
  select run_key, t.task_key, t.direct_count, t.required_count
  from tasks t
  where t.version_key = version_key
    and (only_task_keys is null or t.task_key = any (only_task_keys))
    and logical_date between coalesce(t.start_date, logical_date) and coalesce(t.end_date, logical_date);
  get diagnostics added = row_count;
  return added;
end $$;
