-- A task instance's latest request, or that of the given try. Its fields are null if there is none.
create or replace function millrace_engine.latest_approval(
  run_key bigint, task_key integer, map_index integer, try_number integer default null
) returns approval_requests
language plpgsql stable as $$
#variable_conflict use_variable
begin
  return (
    select a from approval_requests a
    where (a.run_key, a.task_key, a.map_index) = (run_key, task_key, map_index) and (a.try_number = try_number) is not false
    order by a.try_number desc limit 1
  );
end $$;
