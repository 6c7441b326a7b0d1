-- Set in the queue's key at the head of a lane whose tasks run in pods, so that the claim can tell without a look-up.
create or replace function millrace_engine.pod_lane_bit() returns integer
language sql immutable as $$
  select 1 << 30
$$;
