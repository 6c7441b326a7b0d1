create or replace function millrace_engine.live_backfill_runs(backfill backfill_orders) returns integer
language sql stable as $$
  select count(*)::integer from runs r
  where r.dag_key = backfill.dag_key and r.state in ('queued', 'running')
    and coalesce(r.backfill_key, 0) = backfill.backfill_key
$$;
