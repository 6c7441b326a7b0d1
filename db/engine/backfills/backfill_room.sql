-- The DAG's backfills that may start runs now. That includes an ended one whose run was cleared.
create or replace function millrace_engine.backfill_room(dag_key integer)
returns table (backfill_key integer, max_active_runs integer)
language sql stable as $$
  select b.backfill_key, b.max_active_runs from backfill_orders b
  where b.dag_key = backfill_room.dag_key and not b.is_paused and exists (
    select from runs r
    where r.dag_key = b.dag_key and r.state = 'queued' and coalesce(r.backfill_key, 0) = b.backfill_key
  )
$$;
