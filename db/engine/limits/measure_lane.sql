-- A lane with its limits as they stand. One that has only a rate gets a capacity too, so that it is locked and counted.
create or replace function millrace_engine.measure_lane(lane integer[]) returns setof open_lane
language sql stable rows 1 as $$
  select lane, array_agg(case when l.rate_starts is null then l.capacity else coalesce(l.capacity, 2147483647) end),
    array_agg(l.limit_key) filter (where l.rate_starts is not null)
  from lane_limits(lane) p cross join lateral (select * from limits l where l.limit_key = p.limit_key offset 0) l
$$;
