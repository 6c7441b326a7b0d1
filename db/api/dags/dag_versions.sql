create or replace view millrace.dag_versions as
select
  d.dag_id,
  v.version_number as dag_version,
  v.version_key = d.version_key as is_current,
  v.created_at,
  b.filename,
  v.line,
  v.bundle_hash,
  v.schedule ->> 'summary' as schedule,
  v.schedule ->> 'timezone' as timezone,
  v.params,
  v.task_groups
from millrace_engine.dag_versions v
join millrace_engine.dags d on d.dag_key = v.dag_key
left join millrace_engine.bundles b on b.bundle_hash = v.bundle_hash;

comment on view millrace.dag_versions is 'Each state that a DAG''s code has had. A run stays on the one it began with.';
comment on column millrace.dag_versions.dag_version is 'Counts from 1 for each DAG.';
comment on column millrace.dag_versions.line is 'The line of the file that defines the DAG.';
comment on column millrace.dag_versions.bundle_hash is 'Names the code with its imports and declared files.';
comment on column millrace.dag_versions.task_groups is 'Each group''s groupId, parentId, isMapped and tooltip.';
