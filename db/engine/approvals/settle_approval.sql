-- Records a request's end, ends its task and moves the run on, all at once: no worker takes part, so none can lose it.
-- The caller holds the run's lock; this takes no other.
create or replace function millrace_engine.settle_approval(
  request approval_requests, state text, decided_by text default null, answers jsonb default null, comment text default null
) returns void
language plpgsql
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
#variable_conflict use_variable
declare
  moment timestamptz := current_moment();
  verdict text := case state when 'approved' then 'approve' when 'rejected' then 'reject' else request.on_deadline end;
  task tasks := (
    select t from tasks t
    where t.version_key = (select r.version_key from runs r where r.run_key = request.run_key) and t.task_key = request.task_key
  );
  change transition := (
    request.run_key, task.version_key, request.task_key, request.map_index,
    case (case verdict when 'reject' then request.on_reject else verdict end)
      when 'approve' then 'success' when 'skip' then 'skipped' else 'failed' end::task_state
  );
  account text;
begin
  update approval_requests a set state = state, decided_at = moment, decided_by = decided_by, comment = comment,
    answers = case when verdict = 'approve' then coalesce(answers, checked_answers(a.form, '{}')) end
  where (a.run_key, a.task_key, a.map_index, a.try_number) = (request.run_key, request.task_key, request.map_index, request.try_number)
  returning * into request;
  delete from waits w where (w.run_key, w.task_key, w.map_index) = (request.run_key, request.task_key, request.map_index);
  account := format('The request %s%s', describe_decision(request), coalesce(': ' || comment, '.'));
  perform log_approval(request, account);

  insert into xcoms (run_key, task_key, map_index, key, value)
  select ti.run_key, ti.task_key, ti.map_index, 'return_value', json_build_object(
    'answers', resealed_answers((ti.resume #> '{state,form}')::jsonb, request.answers),
    'decidedBy', decided_by, 'decidedAt', iso_time(moment), 'comment', comment
  )
  from task_instances ti
  where (ti.run_key, ti.task_key, ti.map_index) = (request.run_key, request.task_key, request.map_index) and change.state = 'success'
  on conflict on constraint xcoms_pkey do update set value = excluded.value;

  update task_instances ti
  set state = change.state, end_date = moment, resume = null, error = case when change.state = 'failed' then account end
  where (ti.run_key, ti.task_key, ti.map_index) = (request.run_key, request.task_key, request.map_index);

  perform queue_task_callback(change, task.callbacks);
  perform emit_outlets(request.run_key, request.task_key, request.map_index, task.outlets, null) where change.state = 'success';
  perform propagate(array[change], '{}');
  perform wake_workers();
end $$;
