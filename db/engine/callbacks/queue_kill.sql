-- Queues an operator's onKill for a try that had deferred and is now cut short. The state and the first start are
-- copied, since they name this try's remote job and the task instance is about to lose them. Takes no lock.
create or replace function millrace_engine.queue_kill(
  killed transition, try_number integer, saved_state json, first_start_date timestamptz
) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  new_key bigint;
begin
  insert into callbacks (run_key, task_key, map_index, try_number, version_key, event, saved_state, first_start_date, queued_at)
  values (
    killed.run_key, killed.task_key, killed.map_index, try_number, killed.version_key, 'kill', saved_state, first_start_date,
    current_moment()
  )
  returning callback_key into new_key;
  perform add_jobs(array[('run_callback', json_build_object('callbackKey', new_key), null)::job]);
end $$;
