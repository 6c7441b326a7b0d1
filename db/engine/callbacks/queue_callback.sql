-- Queues a task's callback, or the DAG's when task_key is null. Takes no lock.
create or replace function millrace_engine.queue_callback(run_key bigint, task_key integer, map_index integer, event text)
returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  run runs := (select r from runs r where r.run_key = run_key);
  subject record;
  new_key bigint;
begin
  if task_key is null then
    select 0 as try_number, run.state::text as state, coalesce(run.error, (
      select format('Task %s failed%s', (select n.task_id from task_names n where n.task_key = ti.task_key), ': ' || ti.error)
      from task_instances ti where ti.run_key = run_key and ti.state = 'failed' and run.state = 'failed'
      order by ti.end_date limit 1
    )) as error
    into subject;
  else
    select ti.try_number, nullif(ti.state, 'none')::text as state, ti.error into subject
    from task_instances ti where (ti.run_key, ti.task_key, ti.map_index) = (run_key, task_key, map_index);
  end if;

  insert into callbacks (run_key, task_key, map_index, try_number, version_key, event, subject_state, subject_error, queued_at)
  values (run_key, task_key, map_index, subject.try_number, run.version_key, event, subject.state, subject.error, current_moment())
  returning callback_key into new_key;
  perform add_jobs(array[('run_callback', json_build_object('callbackKey', new_key), null)::job]);
end $$;
