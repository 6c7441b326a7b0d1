-- A lane with its limits as they stand. One that has only a rate gets a capacity too, so that it is locked and counted.
create or replace function millrace_engine.measure_lane(lane integer[]) returns open_lane
language plpgsql stable as $$
declare
  capacities integer[];
  rated integer[];
  part record;
begin
  for at in 2 .. cardinality(lane) by 3 loop
    select l.capacity, l.rate_starts into part from limits l where l.limit_key = lane[at];
    if part.rate_starts is not null then
      rated := array_append(rated, lane[at]);
      part.capacity := coalesce(part.capacity, 2147483647);
    end if;
    capacities := array_append(capacities, part.capacity);
  end loop;
  return (lane, capacities, rated)::open_lane;
end $$;
