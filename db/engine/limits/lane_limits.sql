-- The limits in a lane, in order. A parked lane has one more element in front.
create or replace function millrace_engine.lane_limits(lane integer[])
returns table (limit_key integer, partition integer, slots integer, place integer)
language sql immutable rows 2 as $$
  select lane[at], lane[at + 1], lane[at + 2], at
  from pg_catalog.generate_series(2 + (lane[1] < 0)::integer, pg_catalog.cardinality(lane), 3) at
$$;
