-- Locks a backfill that people may still pause or cancel. No worker needs this lock.
create or replace function millrace_engine.lock_open_backfill(backfill_key integer) returns backfill_orders
language plpgsql as $$
#variable_conflict use_variable
declare
  backfill backfill_orders;
  state text;
begin
  select * into backfill from backfill_orders b where b.backfill_key = backfill_key for no key update;
  if not found then
    raise no_data_found using
      message = format('There is no backfill %s', coalesce(backfill_key::text, 'null')),
      hint = 'See millrace.backfills.';
  end if;
  select b.state into state from millrace.backfills b where b.backfill_id = backfill_key;
  if state not in ('planning', 'running', 'paused') then
    raise object_not_in_prerequisite_state using
      message = format('The backfill %s has ended: its state is %s', backfill_key, state),
      hint = 'Start another with millrace.backfill.';
  end if;
  return backfill;
end $$;
