-- A task with limitPerKey is queued in one lane for all keys, so that their number costs a claim nothing. This is
-- the lane that it counts in, and that it waits in once its key has been found full.
create or replace function millrace_engine.lane_with_key(lane integer[], key_hash integer) returns integer[]
language sql immutable as $$
  select case when key_hash is null then lane else lane[:cardinality(lane) - 2] || array[key_hash, 1] end
$$;
