-- Called in an exchange, under the DAG's try-lock, before its queued runs are admitted. Waits for no lock.
-- Gives the logical date of the oldest interval still to be caught up on, which no newer run may overtake.
create or replace function millrace_engine.before_admission(dag_key integer) returns timestamptz
language plpgsql as $$
#variable_conflict use_variable
declare
  found_work record;
begin
  select
    exists (select from asset_deliveries e where e.dag_key = dag_key) as has_events,
    exists (select from backfill_orders b where b.dag_key = dag_key and b.stage = 'feeding') as has_backfills,
    exists (select from plans p where p.dag_key = dag_key and p.catches_up and p.is_active) as catches_up
  into found_work;

  if found_work.has_events then
    perform consume_asset_events(dag_key);
  end if;
  if found_work.has_backfills then
    perform ask_for_backfill_runs(dag_key);
  end if;
  if found_work.catches_up then
    perform ask_for_catch_up(dag_key);
    return catch_up_barrier(dag_key);
  end if;
  return null;
end $$;
