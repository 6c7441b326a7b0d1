-- Whether a worker with these queues (null is all) and executors takes the tasks of a lane.
create or replace function millrace_engine.serves(queues text[], executors text[], lane integer[]) returns boolean
language plpgsql stable as $$
begin
  if executor_of_lane(lane) <> all (executors) then
    return false;
  elsif queues is null then
    return true;
  end if;
  return (select l.name = any (queues) from limits l where l.limit_key = lane[1] % pod_lane_bit());
end $$;
