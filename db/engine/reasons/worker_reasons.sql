-- Whether a lane lacks a worker, or a worker with a free slot.
create or replace function millrace_engine.worker_reasons(lane integer[]) returns setof waiting_reason
language sql stable as $$
  select case when w.alive = 0 then 'no_worker' else 'workers_busy' end,
    format(case when w.alive = 0 then 'No live worker serves its queue, %L%s' else 'Every worker that serves its queue, %L%s, is full' end,
      q.name, ' with the executor ' || nullif(executor_of_lane(lane), 'local')),
    jsonb_build_object('queue', q.name, 'executor', executor_of_lane(lane)), null::timestamptz
  from limits q, (
    select count(*) as alive,
      bool_or(p.slots > (select count(*) from attempts a where a.process_key = p.process_key)) as has_room
    from workers_of_lane(lane) p where is_fresh(p)
  ) w
  where q.limit_key = lane[1] % pod_lane_bit() and w.has_room is not true
$$;
