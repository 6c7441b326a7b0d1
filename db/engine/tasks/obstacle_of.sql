-- What keeps a task instance from being queued although its trigger rule is met, or null.
create or replace function millrace_engine.obstacle_of(
  run_key bigint, version_key integer, task_key integer, map_index integer, states integer
) returns text
language plpgsql stable as $$
#variable_conflict use_variable
declare
  task record;
begin
  select t.retry_groups, t.scope_key, t.depends_on_past or t.wait_for_downstream as looks_back, t.is_teardown,
    (select true from holds h where h.task_key = task_key limit 1) is not null as may_be_held
  into task from tasks t where t.version_key = version_key and t.task_key = task_key;

  return coalesce(
    case when task.retry_groups <> '{}' and (group_in_delay(run_key, task.retry_groups, map_index)).due_at is not null then 'group' end,
    case when task.may_be_held then (hold_on(run_key, task_key)).action::text end,
    case
      when task.scope_key is not null and map_index = -1 then 'expansion'
      when task.looks_back and states & past_met_bit() = 0 then 'past'
      when task.is_teardown and has_revoked_attempts(run_key) then 'killing'
    end
  );
end $$;
