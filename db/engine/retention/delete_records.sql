-- Deletes what old_records() found. Nothing that is at work locks any of it.
create or replace function millrace_engine.delete_records(kind text, keys bigint[]) returns void
language plpgsql as $$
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
end $$;
