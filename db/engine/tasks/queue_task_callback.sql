-- Queues the callback and the mail for the state that a try has ended in, if the task has them.
create or replace function millrace_engine.queue_task_callback(change transition, callbacks text[]) returns void
language plpgsql as $$
declare
  event text := case change.state
    when 'success' then 'success' when 'failed' then 'failure' when 'up_for_retry' then 'retry' when 'skipped' then 'skip'
  end;
begin
  perform queue_callback(change.run_key, change.task_key, change.map_index, wanted)
  from unnest(callbacks) wanted where wanted in (event, event || '_email');
end $$;
