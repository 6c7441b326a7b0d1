-- Queues the next try of a task instance that is up for retry. The caller holds the run's lock.
create or replace function millrace_engine.start_retry(failed transition) returns void
language plpgsql as $$
begin
  perform close_tries(failed.run_key, array[(failed.task_key, failed.map_index)::instance], 'queued');
  delete from xcoms x where (x.run_key, x.task_key, x.map_index) = (failed.run_key, failed.task_key, failed.map_index);
  perform enqueue(array[failed]);
end $$;
