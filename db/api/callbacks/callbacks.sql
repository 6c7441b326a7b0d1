create or replace view millrace.callbacks as
select c.callback_key as callback_id, d.dag_id, r.run_id, n.task_id, c.map_index, c.try_number as task_try_number,
  c.event, c.state::text, c.tries, c.error, c.queued_at, c.ended_at
from callbacks c
join runs r on r.run_key = c.run_key
join dags d on d.dag_key = r.dag_key
left join task_names n on n.task_key = c.task_key
union all
-- Of a late run that had not been made.
select c.callback_key, d.dag_id, a.run_id, null, c.map_index, c.try_number, c.event, c.state::text, c.tries, c.error, c.queued_at, c.ended_at
from callbacks c
join late_alarms a on a.alarm_key = c.alarm_key
join dags d on d.dag_key = a.dag_key
where c.run_key is null;

comment on view millrace.callbacks is 'Callbacks that are owed or done. task_id is null for those of a DAG.';
comment on column millrace.callbacks.event is 'success, failure, retry, skip, sla_miss, late or approval; failure_email or retry_email for a mail; kill for the onKill of an operator.';
comment on column millrace.callbacks.state is 'queued, success, or failed after five tries.';
