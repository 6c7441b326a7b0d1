-- Stores an ApprovalRequest (worker/sdk/approval.ts) with its secrets masked, and queues the task's onRequest.
-- It runs in an exchange, so it must not raise. The caller holds the run's lock; this takes no other.
create or replace function millrace_engine.open_approval(asker transition, asked jsonb, deadline timestamptz, moment timestamptz)
returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  shown jsonb := without_seals(asked);
  request approval_requests;
  new_key bigint;
begin
  insert into approval_requests (
    run_key, task_key, map_index, try_number, role, barred_user, subject, body, form, on_reject, on_deadline, requested_at, deadline
  )
  select ti.run_key, ti.task_key, ti.map_index, ti.try_number, coalesce(shown ->> 'role', ''),
    (select r.triggering_user from runs r where r.run_key = ti.run_key and shown -> 'excludeTriggeringUser' = 'true'),
    coalesce(shown ->> 'subject', ''), shown ->> 'body', coalesce(shown -> 'form', '[]'),
    coalesce(shown ->> 'onReject', 'fail'), coalesce(shown ->> 'onDeadline', 'fail'), moment, deadline
  from task_instances ti where (ti.run_key, ti.task_key, ti.map_index) = (asker.run_key, asker.task_key, asker.map_index)
  returning * into request;

  perform log_approval(request, o.detail || '. The request stays open.') from approval_obstacle(request.role, request.barred_user) o;

  if (select 'approval' = any (t.callbacks) from tasks t where (t.version_key, t.task_key) = (asker.version_key, asker.task_key)) then
    insert into callbacks (run_key, task_key, map_index, try_number, version_key, event, subject_state, saved_state, queued_at)
    values (
      asker.run_key, asker.task_key, asker.map_index, request.try_number, asker.version_key, 'approval', 'deferred',
      json_build_object('role', request.role, 'subject', request.subject, 'body', request.body, 'deadline', iso_time(deadline)),
      moment
    )
    returning callback_key into new_key;
    perform add_jobs(array[('run_callback', json_build_object('callbackKey', new_key), null)::job]);
  end if;
end $$;
