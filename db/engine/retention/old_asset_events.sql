-- Events that no DAG awaits and no run has consumed, apart from the runs that are `leaving`. An asset keeps its last.
-- With null for the DAGs, also those that applications emitted.
create or replace function millrace_engine.old_asset_events(dag_keys integer[], before timestamptz, leaving bigint[])
returns setof bigint
language sql stable as $$
  select u.event_key from asset_updates u
  where u.emitted_at < before and (dag_keys is null or u.dag_key = any (dag_keys))
    and exists (select from asset_updates l where l.uri = u.uri and l.event_key > u.event_key)
    and not exists (select from asset_deliveries d where d.event_key = u.event_key)
    and not exists (
      select from consumed_events c
      where c.event_key = u.event_key and not exists (select from unnest(leaving) l (run_key) where l.run_key = c.run_key)
    )
$$;
