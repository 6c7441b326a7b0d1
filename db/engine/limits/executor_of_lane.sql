create or replace function millrace_engine.executor_of_lane(lane integer[]) returns text
language sql immutable as $$
  select case when lane[1] >= pod_lane_bit() then 'kubernetes' else 'local' end
$$;
