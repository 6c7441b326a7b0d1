create or replace view millrace.dag_sources as
select
  d.dag_id,
  v.version_number as dag_version,
  v.version_key = d.version_key as is_current,
  f.path as filename,
  case when f.role = 'data' then 'data' when f.path = b.filename then 'dag' else 'import' end as kind,
  case when c.is_text then convert_from(c.content, 'UTF8') end as source,
  octet_length(c.content) as bytes
from millrace_engine.dag_versions v
join millrace_engine.dags d on d.dag_key = v.dag_key
join millrace_engine.bundles b on b.bundle_hash = v.bundle_hash
join millrace_engine.bundle_files f on f.bundle_hash = b.bundle_hash and f.role <> 'code'
join millrace_engine.contents c on c.content_hash = f.content_hash;

comment on view millrace.dag_sources is 'The files of each version of a DAG, as their author wrote them.';
comment on column millrace.dag_sources.filename is 'Relative to the DAGs folder.';
comment on column millrace.dag_sources.kind is 'dag (the DAG file), import, or data (a declared file or a script).';
comment on column millrace.dag_sources.source is 'Null for a file that is not UTF-8 text.';
