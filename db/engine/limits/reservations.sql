-- Those of these ready rows whose slots are kept for them: they have a reservation, and could start if all else ended.
create or replace function millrace_engine.reservations(heads ready[]) returns setof ready
language sql stable as $$
  select h.* from unnest(heads) h cross join measure_lane(h.lane) m
  where h.rank < reserved_rank() and (lane_room(h.lane, m.capacities, '{}')).full_at is null
    and exists (select from workers_of_lane(h.lane))
$$;
