-- Which rows of each table a member sees: all of them with the permission, and otherwise those that match.
-- A table that isn't listed can't be read through any view. Members can't name a table, and write only by functions.
-- Each table has its own rule, since a filter of the caller's could otherwise run, and leak, before a join.
create or replace function millrace_engine.row_rules() returns table (table_name text, rule text)
language sql immutable as $$
  select unnest(string_to_array(tables, ' ')), format('(select may(%L)) or %s', permission, coalesce(otherwise, 'false'))
  from (values
    ('dags dag_versions task_names runs waits plans planned_runs passed_over_runs schedule_faults', 'read_dags',
      'dag_key in (select granted_keys(''dag''))'),
    ('backfill_orders asset_subscriptions holds plan_changes late_alarms instance_totals counted_runs uncounted_runs', 'read_dags',
      'dag_key in (select granted_keys(''dag''))'),
    ('tasks edges callbacks', 'read_dags', 'version_key in (select granted_keys(''version''))'),
    ('task_instances past_tries xcoms log_chunks log_parts rendered_fields sla_misses approval_requests', 'read_dags',
      'task_key in (select granted_keys(''task''))'),
    ('notes', 'read_dags', 'exists (select from runs r where r.run_key = notes.run_key)'),
    ('callback_log_chunks', 'read_dags', 'callback_key in (select c.callback_key from callbacks c)'),
    ('backfill_items', 'read_dags', 'backfill_key in (select b.backfill_key from backfill_orders b)'),

    ('bundles', 'read_dags', 'bundle_hash in (select v.bundle_hash from dag_versions v)'),
    ('bundle_files', 'read_dags',
      'bundle_hash in (select b.bundle_hash from bundles b where b.filename in (select granted_files()))'),
    ('contents', 'read_dags', 'content_hash in (select f.content_hash from bundle_files f)'),
    ('import_errors', 'read_dags', 'filename in (select granted_files())'),

    ('asset_updates', 'read_dags',
      'dag_key in (select granted_keys(''dag'')) or (dag_key is null and uri in (select granted_assets()))'),
    ('asset_deliveries consumed_events', 'read_dags', 'event_key in (select u.event_key from asset_updates u)'),

    ('limits ready attempts', 'read_pools', '(select may(''read_system''))'),
    ('processes drain_requests', 'read_system', null),
    ('calendars calendar_days', 'read_dags', '(select caller_key()) is not null'),
    ('variables', 'read_variables', null),
    ('connections', 'read_connections', null),
    ('audit_events', 'read_audit_log', 'dag_id in (select g.dag_id from granted_dags(''read_audit_log'') g)'),

    ('users user_roles tokens', 'manage_users', 'user_key = (select caller_key())'),
    ('roles grants', 'manage_users', 'role_key in (select r.role_key from user_roles r)'),
    ('permissions', 'manage_users', '(select caller_key()) is not null')
  ) rules (tables, permission, otherwise)
$$;
