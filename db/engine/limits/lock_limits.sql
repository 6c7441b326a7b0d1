-- Locks the lanes' finite limits in key order, and only then counts their holders, so the count is exact.
-- Only a claim takes these locks, and it waits for nothing after them.
create or replace function millrace_engine.lock_limits(lanes open_lane[]) returns jsonb
language plpgsql as $$
begin
  perform pg_advisory_xact_lock(lock_id('limit'), finite.limit_key)
  from (
    select distinct l.lane[3 * n - 1] as limit_key
    from unnest(lanes) l cross join generate_subscripts(l.capacities, 1) n
    where l.capacities[n] is not null
    order by 1
  ) finite;
  return limit_usage();
end $$;
