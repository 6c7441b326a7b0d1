-- Locks the lanes' finite limits in key order, and only then counts their holders and starts, so the count is exact.
-- Only a claim takes these locks, and it waits for nothing after them.
create or replace function millrace_engine.lock_limits(lanes open_lane[], out locked integer[], out usage jsonb)
language plpgsql as $$
declare
  rated integer[];
begin
  select array_agg(f.limit_key order by f.limit_key), array_agg(f.limit_key) filter (where f.is_rated) into locked, rated
  from (
    select l.lane[3 * n - 1] as limit_key, bool_or(l.lane[3 * n - 1] = any (l.rated)) as is_rated
    from unnest(lanes) l cross join generate_subscripts(l.capacities, 1) n
    where l.capacities[n] is not null
    group by 1
  ) f;
  perform pg_advisory_xact_lock(lock_id('limit'), limit_key) from unnest(locked) limit_key;
  usage := limit_usage();
  if rated is not null then
    usage := usage || rate_usage(rated);
  end if;
end $$;
