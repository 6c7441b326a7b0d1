-- Locks and returns the best ready rows of these lanes that fit the worker's free slots and the limits' usage, which
-- is null if they have no limit. The slots of reserved rows are kept from all that rank behind them.
-- `has_more` says that it left one that another worker could start. Skips ready rows that are locked.
create or replace function millrace_engine.choose_ready(
  lanes open_lane[], usage jsonb, reserved ready[], free_slots integer,
  out chosen tid[], out has_more boolean, out rated_starts integer[], out crowded_lanes open_lane[],
  out paused_runs bigint[], out held transition[]
)
language plpgsql as $$
declare
  -- The LIMIT below applies one lane's room. More is needed when lanes share a limit, or a lane's rows don't.
  counts_each boolean := usage is not null and (cardinality(lanes) > 1 or reserved <> '{}' or -2 = any (lanes[1].lane));
  own_lane integer[];
  full_at integer;
  candidate record;
begin
  chosen := '{}';
  has_more := false;
  for candidate in
    select c.*,
      (select d.is_paused from dags d where d.dag_key = (select r.dag_key from runs r where r.run_key = c.run_key)),
      (select true from holds h where h.task_key = c.task_key limit 1) is not null as may_be_held
    from (
      select q.*, l.*
      from unnest(lanes) l
      cross join lateral (
        select q.ctid as row_id, q.rank, q.run_key, q.task_key, q.map_index, q.key_hash from ready q where q.lane = l.lane
        order by q.rank, q.run_key, q.task_key, q.map_index
        limit least(free_slots + 1, case when usage is not null then (lane_room(l.lane, l.capacities, usage)).room end)
        for update skip locked
      ) q
      order by q.rank, q.run_key, q.task_key, q.map_index
      limit case when usage is null then free_slots + 1 end
    ) c
  loop
    if candidate.is_paused then
      paused_runs := array_append(paused_runs, candidate.run_key);
      continue;
    elsif candidate.may_be_held and stops_next_try(candidate.run_key, candidate.task_key, candidate.map_index) then
      held := array_append(held, (candidate.run_key, null, candidate.task_key, candidate.map_index, 'queued')::transition);
      continue;
    end if;

    if counts_each then
      while (reserved[1].rank, reserved[1].run_key, reserved[1].task_key, reserved[1].map_index)
        < (candidate.rank, candidate.run_key, candidate.task_key, candidate.map_index)
      loop
        usage := with_one_more(usage, reserved[1].lane);
        reserved := reserved[2:];
      end loop;
      own_lane := lane_with_key(candidate.lane, candidate.key_hash);
      full_at := (lane_room(own_lane, candidate.capacities, usage)).full_at;
      if candidate.lane[full_at - 1] = -2 then
        crowded_lanes := array_append(crowded_lanes, (candidate.lane, candidate.capacities, null)::open_lane);
      end if;
      continue when full_at is not null;
      usage := with_one_more(usage, own_lane);
      if (reserved[1].run_key, reserved[1].task_key, reserved[1].map_index) = (candidate.run_key, candidate.task_key, candidate.map_index) then
        reserved := reserved[2:];
      end if;
    end if;

    has_more := cardinality(chosen) = free_slots;
    exit when has_more;
    chosen := array_append(chosen, candidate.row_id);
    if candidate.rated is not null then
      rated_starts := rated_starts || candidate.rated;
    end if;
  end loop;
end $$;
