-- Starts the best ready rows of these lanes for a worker, and clears from the claim's way those that it found stopped.
-- `made_way` says that it did so, and that another claim may get further. Locks limits, then ready rows, skipping.
create or replace function millrace_engine.claim_tasks(
  worker_key integer, lanes open_lane[], is_limited boolean, free_slots integer,
  out claims json, out briefs text, out has_more boolean, out call_again boolean, out made_way boolean
)
language plpgsql as $$
declare
  finite record;
  usage jsonb;
  wide ready[];
  reserved ready[] := '{}';
  choice record;
  started record;
begin
  if is_limited then
    finite := lock_limits(lanes);
    usage := finite.usage;
    wide := wide_heads(finite.locked);
  end if;
  if wide is not null then
    -- Someone's open transaction may hold a reserved row, and must not idle the pool.
    reserved := array(
      select h from reservations(wide) h
      where (
        select true from ready q where (q.run_key, q.task_key, q.map_index) = (h.run_key, h.task_key, h.map_index)
        for update skip locked
      )
      order by h.rank, h.run_key, h.task_key, h.map_index
    );
  end if;

  choice := choose_ready(lanes, usage, reserved, free_slots);
  has_more := choice.has_more;
  made_way := choice.crowded_lanes is not null;
  call_again := made_way or choice.rated_starts is not null or choice.paused_runs is not null or choice.held is not null;
  if cardinality(choice.chosen) > 0 then
    started := start_attempts(worker_key, choice.chosen);
    claims := started.claims;
    briefs := started.briefs;
    if wide is not null then
      perform reserve_for_overtaken(wide);
    end if;
  end if;

  if call_again then
    perform record_starts(choice.rated_starts) where choice.rated_starts is not null;
    perform park_runs(choice.paused_runs) where choice.paused_runs is not null;
    -- One key may fill a long stretch of its lane.
    perform set_aside_full_keys((c.lane, c.capacities, null), case when claims is null then 2000 else free_slots + 1 end)
    from (select distinct * from unnest(choice.crowded_lanes)) c;
    perform park_runs(array[h.run_key], h.task_key), note_hold_change(r.dag_key, h.task_key, r.run_id)
    from (select distinct run_key, task_key from unnest(choice.held)) h
    cross join lateral (select * from runs r where r.run_key = h.run_key offset 0) r;
  end if;
end $$;
