-- Walks the ready index from lane to lane, after `start`, for up to 64 that have rows and room.
-- A full limit, or a queue or executor that this worker doesn't serve, is stepped over with every lane behind it.
-- `resume_at` is where to go on next time, if it stopped early, and `reopens_at` when a rate next lets a lane go on.
-- Takes no lock, so the room is only a forecast.
create or replace function millrace_engine.find_open_lanes(
  queues text[], executors text[], start integer[],
  out lanes open_lane[], out is_limited boolean, out passed_some boolean, out resume_at integer[],
  out reopens_at timestamptz
)
language plpgsql as $$
declare
  last_key constant integer := 2147483647;
  -- Parked lanes sort before {0}.
  reached integer[] := coalesce(start, '{0}');
  head open_lane;
  usage jsonb;
  full_at integer;
begin
  lanes := '{}';
  is_limited := false;
  passed_some := false;
  loop
    select q.lane into reached from ready q where q.lane > reached order by q.lane limit 1;
    exit when not found;

    full_at := 1;
    if serves(queues, executors, reached) then
      head := measure_lane(reached);
      full_at := null;
      if array_remove(head.capacities, null) <> '{}' then
        usage := coalesce(usage, limit_usage());
        if head.rated is not null then
          usage := usage || rate_usage(head.rated);
        end if;
        full_at := (lane_room(reached, head.capacities, usage)).full_at;
        is_limited := is_limited or full_at is null;
        if reached[full_at - 2] = any (head.rated) then
          reopens_at := least(reopens_at, (rate_window(reached[full_at - 2])).reopens_at);
        end if;
      end if;
    end if;

    if full_at is not null then
      passed_some := true;
      reached := reached[:full_at] || last_key;
    else
      lanes := array_append(lanes, head);
      if cardinality(lanes) = 64 then
        resume_at := reached;
        exit;
      end if;
    end if;
  end loop;
end $$;
