create or replace view millrace.dag_dependencies as
select
  case link.kind when 'trigger' then d.dag_id else other.dag_id end as upstream_dag_id,
  case link.kind when 'trigger' then other.dag_id else d.dag_id end as downstream_dag_id,
  link.kind,
  n.task_id
from millrace_engine.tasks t
join millrace_engine.dags d on d.version_key = t.version_key
join millrace_engine.task_names n on n.task_key = t.task_key
cross join lateral (values ('trigger', t.triggers_dag_id), ('sensor', t.awaits_dag_id)) link (kind, dag_id)
join millrace_engine.dags other on other.dag_id = link.dag_id
where coalesce(t.triggers_dag_id, t.awaits_dag_id) is not null and not d.is_removed;

comment on view millrace.dag_dependencies is
  'The tasks that trigger or wait for a DAG whose id is known at load, where you may see both DAGs. See also millrace.assets.';
comment on column millrace.dag_dependencies.kind is 'trigger for a task of the upstream DAG, and sensor for one of the downstream DAG.';
