create or replace view millrace.approvals as
select r.dag_id, r.run_id, n.task_id, a.map_index, a.try_number, a.state, a.role, a.subject, a.body, a.form,
  a.requested_at, a.deadline, a.decided_at, a.decided_by, a.answers, a.comment,
  case when a.state = 'pending' and coalesce(a.deadline, 'infinity') > current_moment()
    then approval_refusal(a.role, a.barred_user) is null else false end as may_decide,
  a.on_reject, a.on_deadline,
  case when a.state = 'pending' then (select o.detail from approval_obstacle(a.role, a.barred_user) o) end as problem
from approval_requests a
join runs r on r.run_key = a.run_key
join task_names n on n.task_key = a.task_key and n.dag_key = r.dag_key;

comment on view millrace.approvals is
'What approval tasks have asked, and what came of it. A task that is cleared asks again, in a new row. Secrets show as ***.';
comment on column millrace.approvals.state is
'pending, then approved, rejected, expired (its deadline passed) or withdrawn (its task was cleared, marked or stopped).';
comment on column millrace.approvals.role is 'Its holders may decide, if they can see the DAG.';
comment on column millrace.approvals.form is 'The fields to answer, as a list in the format of dags.params.';
comment on column millrace.approvals.decided_by is
'The user who decided or withdrew it. A decision by the database''s owner has its login.';
comment on column millrace.approvals.answers is 'With the form''s defaults filled in. Null unless its task succeeded.';
comment on column millrace.approvals.may_decide is 'Whether you can approve or reject it now.';
comment on column millrace.approvals.on_reject is 'What a rejection does to its task: fail or skip.';
comment on column millrace.approvals.on_deadline is 'What the deadline does: fail, skip, reject, or approve with the form''s defaults.';
comment on column millrace.approvals.problem is 'Why no user could decide an open request, such as that its role doesn''t exist.';
