-- What a task instance that is up for retry or deferred waits for, by its row in `waits`.
create or replace function millrace_engine.deferral_reasons(ti task_instances) returns setof waiting_reason
language plpgsql stable as $$
declare
  wait waits := (select w from waits w where (w.run_key, w.task_key, w.map_index) = (ti.run_key, ti.task_key, ti.map_index));
  at_the_latest text := ', until ' || to_the_second(wait.due_at);
begin
  return query
    select 'approval', format('It waits for someone with the role %L to decide%s', a.role, ', until ' || to_the_second(a.deadline)),
      jsonb_build_object('role', a.role, 'subject', a.subject), a.deadline
    from pending_approval(ti.run_key, ti.task_key, ti.map_index) a;
  if found then
    null;
  elsif wait.kind = 'retry' then
    return next (
      'retry', format('It has failed, and makes try %s at %s', ti.try_number + 1, to_the_second(wait.due_at)),
      jsonb_build_object('try_number', ti.try_number + 1), wait.due_at
    )::waiting_reason;
  elsif wait.watch is not null then
    return next (
      'other_dag',
      format('It waits for %sthe run %s of the DAG %L%s', 'tasks of ' || case when wait.watch ? 'taskIds' then '' end,
        coalesce(quote_literal(wait.watched_run_id), 'for ' || to_the_second(wait.watched_logical_date)), wait.watched_dag_id, at_the_latest),
      jsonb_strip_nulls(jsonb_build_object(
        'dag_id', wait.watched_dag_id, 'run_id', wait.watched_run_id, 'logical_date', wait.watched_logical_date,
        'task_ids', wait.watch -> 'taskIds'
      )), wait.due_at
    )::waiting_reason;
  else
    return next ('next_check', format('It is deferred, and goes on or checks again at %s', to_the_second(wait.due_at)), '{}', wait.due_at)::waiting_reason;
  end if;
  return query select * from scheduler_reasons(wait.due_at);
end $$;
