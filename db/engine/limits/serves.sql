-- Whether a worker with these queues (null is all) and executors takes the tasks of a lane.
create or replace function millrace_engine.serves(queues text[], executors text[], lane integer[]) returns setof boolean
language sql stable rows 1 as $$
  select executor_of_lane(lane) = any (executors) and (
    queues is null or (select l.name from limits l where l.limit_key = lane[1] % pod_lane_bit()) = any (queues)
  )
$$;
