create or replace view millrace.tasks as
select
  d.dag_id,
  v.version_number as dag_version,
  v.version_key = d.version_key as is_current,
  n.task_id,
  t.position,
  t.operator,
  t.group_id,
  t.trigger_rule::text,
  t.scope_key is not null as is_mapped,
  t.is_setup,
  t.is_teardown,
  t.queue,
  t.pool,
  t.pool_slots,
  t.priority as priority_weight,
  t.max_active_tis_per_dag,
  t.max_active_tis_per_dagrun,
  t.retries,
  t.retry_delay,
  t.retry_backoff as retry_exponential_backoff,
  t.max_retry_delay,
  t.execution_timeout,
  t.depends_on_past,
  t.wait_for_downstream,
  t.start_date,
  t.end_date,
  t.sla,
  t.outlets,
  t.owner,
  t.docs,
  case when t.pod is null then 'local' else 'kubernetes' end as executor,
  t.lost_worker_retries,
  t.other_limits
from millrace_engine.tasks t
join millrace_engine.dag_versions v on v.version_key = t.version_key
join millrace_engine.dags d on d.dag_key = v.dag_key
join millrace_engine.task_names n on n.task_key = t.task_key;

comment on view millrace.tasks is 'The tasks of each version of a DAG. Filter on is_current for today''s.';
comment on column millrace.tasks.position is 'The order in which the tasks were defined.';
comment on column millrace.tasks.is_mapped is 'It runs once for each item of a list, alone or with its group.';
comment on column millrace.tasks.priority_weight is 'After the weight rule has been applied.';
comment on column millrace.tasks.outlets is 'The assets that its success updates.';
comment on column millrace.tasks.docs is 'Those of docMd, doc, docJson and docYaml that it has.';
comment on column millrace.tasks.other_limits is 'Those of otherPools, rateLimit and limitPerKey that it has.';
