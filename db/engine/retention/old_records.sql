-- The keys of what clean_history() would delete of one kind, other than runs. Null for the DAGs is all of them.
create or replace function millrace_engine.old_records(
  kind text, dag_ids text[], before timestamptz, leaving bigint[], most integer
) returns bigint[]
language plpgsql stable as $$
declare
  dag_keys integer[] := array(select d.dag_key from dags d where dag_ids is null or d.dag_id = any (dag_ids));
begin
  case kind
    when 'asset_events' then
      return array(select * from old_asset_events(case when dag_ids is not null then dag_keys end, before, leaving) limit most);
    when 'versions' then
      return array(select * from old_versions(dag_keys, before, leaving) limit most);
    when 'processes' then
      return array(
        select p.process_key from processes p
        where dag_ids is null and p.ended_at < before and not exists (select from attempts a where a.process_key = p.process_key)
        limit most
      );
    when 'audit_log' then
      -- Who cleaned what is never itself cleaned away.
      return array(
        select e.audit_key from audit_events e
        where e.logged_at < before and e.action <> 'clean_history' and (dag_ids is null or e.dag_id = any (dag_ids))
        limit most
      );
  end case;
end $$;
