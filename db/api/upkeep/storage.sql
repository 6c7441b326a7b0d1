create or replace view millrace.storage as
select s.relname::text collate "default" as table_name,
  case
    when s.relname in ('log_chunks', 'callback_log_chunks', 'log_parts') then 'logs'
    when s.relname in ('xcoms', 'mapped_items') then 'xcoms'
    when s.relname in ('runs', 'task_instances', 'past_tries', 'mapped_tasks', 'rendered_fields', 'callbacks') then 'runs'
    when s.relname in ('contents', 'bundles', 'bundle_files', 'dag_versions', 'tasks', 'edges') then 'versions'
    when s.relname in ('asset_updates', 'consumed_events') then 'asset_events'
    when s.relname = 'audit_events' then 'audit_log'
    else 'other'
  end as holds,
  pg_size_pretty(bytes) as size, bytes, s.n_live_tup as live_rows, s.n_dead_tup as dead_rows,
  case when s.relname = 'log_chunks' then (select v.last_day_bytes from log_volume() v) end as last_day_bytes,
  greatest(s.last_vacuum, s.last_autovacuum) as vacuumed_at
from pg_stat_user_tables s, pg_total_relation_size(s.relid) bytes
where s.schemaname in ('millrace_engine', 'millrace_jobs') and (select may('read_system'));

comment on view millrace.storage is 'The disk space of each of Millrace''s tables. Space that cleaning frees is used again, not given back.';
comment on column millrace.storage.holds is 'logs, xcoms, runs, versions, asset_events, audit_log or other.';
comment on column millrace.storage.bytes is 'With its indexes and long values.';
comment on column millrace.storage.live_rows is 'PostgreSQL''s estimate, as is dead_rows.';
comment on column millrace.storage.last_day_bytes is 'For task logs only: about how much the last 24 hours added.';
