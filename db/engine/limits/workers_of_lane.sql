-- The live workers that would take a lane's tasks.
create or replace function millrace_engine.workers_of_lane(lane integer[]) returns setof processes
language sql stable as $$
  select p.* from processes p
  where p.state = 'alive' and p.role = 'worker' and serves(p.queues, p.executors, lane)
    and not exists (select from drain_requests d where d.process_key = p.process_key)
$$;
