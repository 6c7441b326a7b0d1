-- Gives a reservation to each of these wide rows that only tasks which came after it now keep from starting.
-- Reserving any sooner would leave slots idle for as long as an earlier task runs. The caller holds their limits' locks.
create or replace function millrace_engine.reserve_for_overtaken(heads ready[]) returns void
language plpgsql as $$
declare
  usage jsonb := limit_usage();
  head ready;
  measured open_lane;
begin
  foreach head in array heads loop
    continue when head.rank < reserved_rank();
    measured := measure_lane(lane_with_key(head.lane, head.key_hash));
    continue when (lane_room(measured.lane, measured.capacities, usage)).full_at is null
      or (lane_room(measured.lane, measured.capacities, limit_usage(head))).full_at is not null;
    -- In its key's own lane, since one that all keys share may be set aside meanwhile.
    update ready q set rank = 4 * reserved_rank() + q.turn, lane = lane_with_key(q.lane, q.key_hash)
    where q.ctid = (
      select ctid from ready where (run_key, task_key, map_index) = (head.run_key, head.task_key, head.map_index) for update skip locked
    );
  end loop;
end $$;
