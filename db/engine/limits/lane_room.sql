-- How many more tasks of a lane may start (null: any number), and where in the lane its first full limit ends.
create or replace function millrace_engine.lane_room(
  lane integer[], capacities integer[], usage jsonb, out room integer, out full_at integer
)
language plpgsql immutable as $$
declare
  at integer;
begin
  for n in 1 .. cardinality(capacities) loop
    at := 3 * n - 1;
    continue when capacities[n] is null or lane[at + 1] = -2;
    room := greatest(0, least(
      room,
      (capacities[n] - coalesce((usage ->> (lane[at] || '/' || lane[at + 1]))::integer, 0)) / lane[at + 2],
      (usage ->> (lane[at] || '/starts'))::integer
    ));
    if room = 0 then
      full_at := at + 2;
      return;
    end if;
  end loop;
end $$;
