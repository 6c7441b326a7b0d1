-- Queues a task instance that was up for retry or deferred. `event` is what a deferred one resumes with.
-- An approval has reached its deadline, and ends here. The caller holds the run's lock.
create or replace function millrace_engine.end_wait(wait waits, event json) returns void
language plpgsql as $$
declare
  woken transition := (
    wait.run_key, (select r.version_key from runs r where r.run_key = wait.run_key), wait.task_key, wait.map_index, 'queued'
  );
begin
  if wait.is_approval then
    perform settle_approval(a, 'expired') from latest_approval(wait.run_key, wait.task_key, wait.map_index) a where a.state = 'pending';
    return;
  end if;

  delete from waits w
  where (w.run_key, w.task_key, w.map_index) = (wait.run_key, wait.task_key, wait.map_index)
    and w.kind = wait.kind and w.watch is not distinct from wait.watch;
  if not found then
    return;
  elsif wait.kind = 'retry' then
    perform start_retry(woken);
  else
    update task_instances ti set state = 'queued', resume = json_build_object('state', ti.resume -> 'state', 'event', event)
    where (ti.run_key, ti.task_key, ti.map_index) = (wait.run_key, wait.task_key, wait.map_index);
    perform enqueue(array[woken]);
  end if;
  perform wake_workers();
end $$;
