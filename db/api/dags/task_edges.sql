create or replace view millrace.task_edges as
select
  d.dag_id,
  v.version_number as dag_version,
  v.version_key = d.version_key as is_current,
  upstream.task_id as upstream_task_id,
  downstream.task_id as downstream_task_id,
  e.label
from millrace_engine.edges e
join millrace_engine.dag_versions v on v.version_key = e.version_key
join millrace_engine.dags d on d.dag_key = v.dag_key
join millrace_engine.task_names upstream on upstream.task_key = e.upstream_key
join millrace_engine.task_names downstream on downstream.task_key = e.downstream_key
where e.is_direct;

comment on view millrace.task_edges is
  'The dependencies between tasks in each version of a DAG. Filter on is_current for today''s.';
