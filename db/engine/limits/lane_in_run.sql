create or replace function millrace_engine.lane_in_run(lane integer[], run_key bigint) returns integer[]
language sql immutable as $$
  select array_replace(lane, -1, (run_key % 2147483647)::integer)
$$;
