-- The request that a person means to decide. Says why when it is not open. The caller holds the run's lock.
create or replace function millrace_engine.open_request_of(
  run_key bigint, task_key integer, task_id text, map_index integer, try_number integer
) returns approval_requests
language plpgsql as $$
#variable_conflict use_variable
declare
  request approval_requests := latest_approval(run_key, task_key, map_index, try_number);
  instance task_instances := (
    select ti from task_instances ti where (ti.run_key, ti.task_key, ti.map_index) = (run_key, task_key, map_index)
  );
  name text := quote_literal(task_id) || case when map_index >= 0 then format(' (item %s)', map_index) else '' end;
  see_open constant text := 'The open requests are in millrace.approvals, with the state pending.';
begin
  if request.state = 'pending' and (request.deadline <= current_moment()) is not true then
    return request;
  elsif request.state is not null then
    -- The job that ends it may be a moment behind.
    request.state := replace(request.state, 'pending', 'expired');
    raise object_not_in_prerequisite_state using
      message = format('The request of the task %s %s', name, describe_decision(request)),
      hint = 'Nothing has changed. ' || case
        when instance.try_number = request.try_number and instance.cleared_tries < request.try_number
          then 'To have it ask again, clear the task.'
        else 'The task has been cleared since, and asks afresh when its turn comes.' end;
  end if;

  if map_index = -1 and exists (select from mapped_tasks m where (m.run_key, m.task_key) = (run_key, task_key)) then
    raise invalid_parameter_value using
      message = format('The task %s is mapped, so say which item by its map_index', name), hint = see_open;
  end if;
  perform check_instances_exist(run_key, array[task_key], array[map_index]);
  if (
    select t.operator from runs r join tasks t using (version_key) where r.run_key = run_key and t.task_key = task_key
  ) <> 'approval' then
    raise invalid_parameter_value using message = format('The task %s is not an approval', name), hint = see_open;
  end if;
  raise object_not_in_prerequisite_state using hint = see_open, message = format('The task %s %s', name, case
    when try_number is not null then format('made no request in try %s', try_number)
    when state_bit(instance.state) > 0 then format('ended as %s without asking for approval', instance.state)
    else 'has not asked for approval yet' end);
end $$;
