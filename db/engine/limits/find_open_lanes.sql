-- Walks the ready index from lane to lane, after `start`, for up to 64 that have rows and room.
-- A full limit, or a queue or executor that this worker doesn't serve, is stepped over with every lane behind it.
-- `resume_at` is where to go on next time, if it stopped early. Takes no lock, so the room is only a forecast.
create or replace function millrace_engine.find_open_lanes(
  queues text[], executors text[], start integer[],
  out lanes open_lane[], out is_limited boolean, out passed_some boolean, out resume_at integer[]
)
language plpgsql as $$
declare
  last_key constant integer := 2147483647;
  -- Parked lanes sort before {0}.
  reached integer[] := coalesce(start, '{0}');
  head record;
  usage jsonb;
  full_at integer;
begin
  lanes := '{}';
  is_limited := false;
  passed_some := false;
  loop
    select q.lane,
      executor_of_lane(q.lane) = any (executors) and (
        queues is null or (select l.name from limits l where l.limit_key = q.lane[1] % pod_lane_bit()) = any (queues)
      ) as is_served,
      array(
        select (select l.capacity from limits l where l.limit_key = q.lane[i])
        from generate_series(2, cardinality(q.lane), 3) i
      ) as capacities
    into head
    from ready q where q.lane > reached order by q.lane limit 1;
    exit when not found;

    full_at := case when not head.is_served then 1 end;
    if head.is_served and array_remove(head.capacities, null) <> '{}' then
      usage := coalesce(usage, limit_usage());
      full_at := (lane_room(head.lane, head.capacities, usage)).full_at;
      is_limited := is_limited or full_at is null;
    end if;

    if full_at is not null then
      passed_some := true;
      reached := head.lane[:full_at] || last_key;
    else
      lanes := array_append(lanes, (head.lane, head.capacities)::open_lane);
      reached := head.lane;
      if cardinality(lanes) = 64 then
        resume_at := reached;
        exit;
      end if;
    end if;
  end loop;
end $$;
