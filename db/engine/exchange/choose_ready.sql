-- Locks and returns the best ready rows of these lanes that fit the worker's free slots and every limit.
-- `has_more` says that it left one that another worker could start. Locks limits, then ready rows, skipping.
create or replace function millrace_engine.choose_ready(
  lanes open_lane[], is_limited boolean, free_slots integer,
  out chosen tid[], out has_more boolean, out paused_runs bigint[]
)
language plpgsql as $$
declare
  usage jsonb := case when is_limited then lock_limits(lanes) end;
  candidate record;
begin
  chosen := '{}';
  has_more := false;
  for candidate in
    select c.*,
      (select d.is_paused from dags d where d.dag_key = (select r.dag_key from runs r where r.run_key = c.run_key))
    from (
      select q.row_id, q.run_key, l.lane, l.capacities
      from unnest(lanes) l
      cross join lateral (
        select q.ctid as row_id, q.rank, q.run_key, q.task_key, q.map_index from ready q where q.lane = l.lane
        order by q.rank, q.run_key, q.task_key, q.map_index
        limit least(free_slots + 1, case when is_limited then (lane_room(l.lane, l.capacities, usage)).room end)
        for update skip locked
      ) q
      order by q.rank, q.run_key, q.task_key, q.map_index
      limit case when not is_limited then free_slots + 1 end
    ) c
  loop
    if candidate.is_paused then
      paused_runs := array_append(paused_runs, candidate.run_key);
      continue;
    end if;
    -- One lane's room was applied by the LIMIT above. Several may share a limit.
    if is_limited and cardinality(lanes) > 1 then
      continue when (lane_room(candidate.lane, candidate.capacities, usage)).room = 0;
      usage := with_one_more(usage, candidate.lane);
    end if;
    has_more := cardinality(chosen) = free_slots;
    exit when has_more;
    chosen := array_append(chosen, candidate.row_id);
  end loop;
end $$;
