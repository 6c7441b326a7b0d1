-- Deletes a batch of one kind of history other than runs, and returns how many. Nothing that is at work locks any of it.
create or replace function millrace_engine.clean_records(kind text, dag_ids text[], before timestamptz, batch_size integer)
returns integer
language plpgsql as $$
declare
  keys bigint[] := old_records(kind, dag_ids, before, '{}', batch_size);
begin
  case kind
    when 'asset_events' then
      delete from asset_updates where event_key = any (keys);
    when 'versions' then
      delete from tasks where version_key = any (keys);
      delete from edges where version_key = any (keys);
      delete from dag_versions where version_key = any (keys);
      perform drop_unused_bundles();
    when 'processes' then
      delete from drain_requests where process_key = any (keys);
      delete from processes where process_key = any (keys);
    when 'audit_log' then
      delete from audit_events where audit_key = any (keys);
  end case;
  return cardinality(keys);
end $$;
