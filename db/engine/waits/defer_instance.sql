-- Turns a Deferral (worker/sdk/attempt.ts) into a wait, and returns the jobs that will end it.
-- A watch is checked once after this commits, since its target may be changing unseen right now.
-- The caller holds the run's lock; this takes no other.
create or replace function millrace_engine.defer_instance(deferred transition, deferral json, moment timestamptz)
returns job[]
language plpgsql as $$
declare
  watch jsonb := deferral -> 'watch';
  is_approval boolean := deferral ->> 'isApproval' is not distinct from 'true';
  due timestamptz;
  jobs job[] := '{}';
begin
  update task_instances ti set resume = json_build_object('state', (deferral ->> 'state')::json)
  where (ti.run_key, ti.task_key, ti.map_index) = (deferred.run_key, deferred.task_key, deferred.map_index)
  returning least(
    moment + make_interval(secs => (deferral ->> 'afterMs')::float8 / 1000),
    (deferral ->> 'until')::timestamptz,
    -- A timeout meant for work, perhaps from the defaults, must not cut short a person's time.
    ti.start_date + (
      select t.execution_timeout from tasks t
      where (t.version_key, t.task_key) = (deferred.version_key, deferred.task_key) and not is_approval
    ),
    case when not is_approval and watch is null and deferral ->> 'afterMs' is null and deferral ->> 'until' is null then moment end
  ) into due;

  insert into waits (
    run_key, task_key, map_index, dag_key, kind, due_at, watched_dag_id, watched_run_id, watched_logical_date, watch, is_approval
  )
  select r.run_key, deferred.task_key, deferred.map_index, r.dag_key, 'deferral', due,
    watch ->> 'dagId', watch ->> 'runId', (watch ->> 'logicalDate')::timestamptz, watch, is_approval
  from runs r where r.run_key = deferred.run_key;

  if is_approval then
    perform open_approval(deferred, (deferral ->> 'state')::jsonb, due, moment);
  end if;
  if due is not null then
    jobs := array_append(jobs, ('wake_tasks', json_build_object('runKey', deferred.run_key), due)::job);
  end if;
  if watch is not null then
    jobs := array_append(jobs, ('wake_watchers', json_build_object(
      'runKey', deferred.run_key, 'taskKey', deferred.task_key, 'mapIndex', deferred.map_index
    ), null)::job);
  end if;
  return jobs;
end $$;
