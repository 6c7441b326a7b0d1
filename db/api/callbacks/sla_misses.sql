create or replace view millrace.sla_misses as
select d.dag_id, r.run_id, n.task_id, m.deadline
from sla_misses m
join runs r on r.run_key = m.run_key
join dags d on d.dag_key = r.dag_key
join task_names n on n.task_key = m.task_key;

comment on view millrace.sla_misses is 'Tasks that had not succeeded or been skipped by the deadline that their sla sets.';
