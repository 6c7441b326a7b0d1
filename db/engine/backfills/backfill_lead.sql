-- How many runs a backfill keeps queued beyond those that may run. Admission is oldest first, so one that runs
-- backwards keeps none. Nor does one that reruns, lest cancelling it leave good runs cleared for nothing.
create or replace function millrace_engine.backfill_lead(backfill backfill_orders) returns integer
language sql immutable as $$
  select case when backfill.runs_backwards or backfill.reprocess <> 'none' then 0 else 64 end
$$;
