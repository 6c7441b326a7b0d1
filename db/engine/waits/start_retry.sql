-- Queues the next try of a task instance that is up for retry. The caller holds the run's lock.
create or replace function millrace_engine.start_retry(failed transition) returns void
language plpgsql as $$
declare
  due timestamptz;
begin
  -- A retry reattaches to the job of the try before, so it waits until that try's onKill is done with the job.
  if exists (
    select from callbacks c
    where (c.run_key, c.task_key, c.map_index) = (failed.run_key, failed.task_key, failed.map_index)
      and c.event = 'kill' and c.state = 'queued'
  ) then
    due := current_moment() + interval '2 seconds';
    insert into waits (run_key, task_key, map_index, dag_key, kind, due_at)
    select r.run_key, failed.task_key, failed.map_index, r.dag_key, 'retry', due from runs r where r.run_key = failed.run_key;
    perform add_jobs(array[('wake_tasks', json_build_object('runKey', failed.run_key), due)::job]);
    return;
  end if;

  perform close_tries(failed.run_key, array[(failed.task_key, failed.map_index)::instance], 'queued');
  delete from xcoms x where (x.run_key, x.task_key, x.map_index) = (failed.run_key, failed.task_key, failed.map_index);
  perform enqueue(array[failed]);
end $$;
