-- Has a failed try wait out its retry delay, and returns the job that wakes it. With none left it is queued at once.
-- The caller holds the run's lock; this takes no other.
create or replace function millrace_engine.schedule_retry(failed transition, failed_at timestamptz) returns job[]
language plpgsql as $$
declare
  due timestamptz;
begin
  select failed_at + retry_delay_of(
    t, ti.try_number - ti.cleared_tries - least(ti.lost_tries, t.lost_worker_retries), failed::text || ti.try_number
  ) into due
  from task_instances ti, tasks t
  where (ti.run_key, ti.task_key, ti.map_index) = (failed.run_key, failed.task_key, failed.map_index)
    and (t.version_key, t.task_key) = (failed.version_key, failed.task_key);

  if due <= current_moment() then
    perform start_retry(failed);
    return '{}';
  end if;
  insert into waits (run_key, task_key, map_index, dag_key, kind, due_at)
  select r.run_key, failed.task_key, failed.map_index, r.dag_key, 'retry', due from runs r where r.run_key = failed.run_key;
  return array[('wake_tasks', json_build_object('runKey', failed.run_key), due)::job];
end $$;
