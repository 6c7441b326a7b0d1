-- What keeps a task instance that has no state from being queued, by the step that apply_signals() takes.
create or replace function millrace_engine.dependency_reasons(run runs, ti task_instances) returns setof waiting_reason
language plpgsql stable as $$
declare
  task tasks := (select t from tasks t where t.version_key = run.version_key and t.task_key = ti.task_key);
  failing text := failing_group(run.run_key, task.after_groups);
  delayed group_tries := group_in_delay(run.run_key, task.retry_groups, ti.map_index);
  step record;
begin
  select * into step
  from next_step(run.run_key, run.version_key, ti.task_key, ti.map_index, ti.direct_pending, ti.required_pending, ti.upstream_states);

  if failing is not null then
    return next (
      'group_retry', format('It waits for the group %L, which has failed and will be tried again', failing),
      jsonb_build_object('group_id', failing), null
    )::waiting_reason;
    return query select * from scheduler_reasons((select v.due_at from group_reviews v where v.run_key = run.run_key));
  end if;
  if delayed.due_at is not null then
    return next (
      'group_retry', format('Its group, %L, has failed and is tried again at %s', delayed.group_id, to_the_second(delayed.due_at)),
      jsonb_build_object('group_id', delayed.group_id, 'retry', delayed.retries_made), delayed.due_at
    )::waiting_reason;
    return query select * from scheduler_reasons(delayed.due_at);
  end if;

  if step.verdict = 'none' or step.obstacle = 'required' then
    return query select * from upstream_reasons(task, ti, step.verdict <> 'none');
  elsif step.obstacle = 'past' then
    return query
      select 'earlier_run',
        format('It waits for its task%s to succeed in the earlier run %L (%s)',
          case when task.wait_for_downstream then ' and the tasks straight after it' end, r.run_id, r.state),
        jsonb_build_object('run_id', r.run_id, 'state', r.state, 'logical_date', r.logical_date), null::timestamptz
      from runs r where r.run_key = (select past_blocker(run, ti.task_key));
  elsif step.obstacle = 'killing' then
    return next ('killing', 'It tears down once the run''s stopped tasks have been killed', '{}', null)::waiting_reason;
  end if;
end $$;
