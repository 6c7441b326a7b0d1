-- Locks a backfill, and says false if somebody else holds it: perhaps for long, from psql.
create or replace function millrace_engine.try_lock_backfill(backfill_key integer) returns boolean
language plpgsql as $$
#variable_conflict use_variable
begin
  perform from backfill_orders b where b.backfill_key = backfill_key for no key update skip locked;
  return found or not exists (select from backfill_orders b where b.backfill_key = backfill_key);
end $$;
