-- approve() and reject(). Locks the run, so of two deciders, or a decider and the deadline, the second finds it settled.
create or replace function millrace_engine.decide_approval(
  action text, dag_id text, run_id text, task_id text, map_index integer, try_number integer, answers jsonb, comment text
) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  run_key bigint := authorized_run_key('read_dags', dag_id, run_id);
  task_key integer := task_key_of(dag_id, task_id);
  request approval_requests;
  refusal text;
begin
  perform check_length('A comment', comment);
  perform from runs r where r.run_key = run_key for no key update;
  request := open_request_of(run_key, task_key, task_id, coalesce(map_index, -1), try_number);

  refusal := approval_refusal(request.role, request.barred_user);
  if refusal is not null then
    raise insufficient_privilege using
      message = concat_ws('. ', refusal, (select o.detail from approval_obstacle(request.role, request.barred_user) o)),
      hint = coalesce(
        (select 'An admin can put that right: ' || o.remedy from approval_obstacle(request.role, request.barred_user) o),
        'millrace.approvals.may_decide says which requests are yours to decide.'
      );
  end if;

  perform settle_approval(
    request, case action when 'approve' then 'approved' else 'rejected' end, coalesce(caller_name(), caller_login()),
    case when action = 'approve' then checked_answers(request.form, coalesce(answers, '{}')) end,
    case when comment ~ '\S' then comment end
  );
  perform audit(action, dag_id, run_id, task_id, details => jsonb_build_object(
    'map_index', nullif(request.map_index, -1), 'try_number', request.try_number, 'role', request.role
  ));
end $$;
