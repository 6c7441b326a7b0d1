-- A worker's one call: stores its logs and results, admits runs, and claims up to its free slots.
-- Locks the worker, then runs (those held elsewhere come back as busy), DAGs by try-lock, limits, and ready rows.
-- The settings pin the plans: see apply_signals().
create or replace function millrace_engine.exchange(
  worker_key integer, epoch integer, progress json, results json, run_keys bigint[], may_wait boolean,
  free_slots integer, lane_cursor integer[], texts bytea default null,
  out claims json, out briefs text, out busy_runs bigint[], out revoked bigint[], out next_cursor integer[],
  out call_again boolean, out made_way boolean, out wake_in_ms float8
)
language plpgsql
set search_path = millrace_engine, pg_temp
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
declare
  worker record;
  found_lanes record;
  claim record;
  has_more boolean := false;
  changed_something boolean := results is not null;
begin
  perform pg_advisory_xact_lock(lock_id('worker'), worker_key);
  select p.queues, p.executors,
    array(select a.token from attempts a where a.process_key = worker_key and a.is_revoked) as revoked
  into worker
  from processes p where p.process_key = worker_key and p.epoch = exchange.epoch and p.state = 'alive';
  if not found then
    raise object_not_in_prerequisite_state using message = 'This exchange is late: the worker has reconnected or was lost';
  end if;
  revoked := worker.revoked;

  if progress is not null then
    perform store_progress(worker_key, progress, texts);
  end if;
  busy_runs := '{}';
  if results is not null then
    busy_runs := lock_runs(run_keys, may_wait);
    perform finish_attempts(worker_key, results, busy_runs, texts);
  end if;

  made_way := false;
  call_again := has_dag_requests();
  if call_again then
    made_way := tend_dags();
    changed_something := true;
    call_again := has_dag_requests();
  end if;

  found_lanes := find_open_lanes(worker.queues, worker.executors, lane_cursor);
  -- A call that can't claim locks no limit and keeps its place, or the same lanes could miss their turn every time.
  next_cursor := case when free_slots = 0 then lane_cursor else found_lanes.resume_at end;
  if free_slots = 0 then
    has_more := cardinality(found_lanes.lanes) > 0 or lane_cursor is not null;
  elsif cardinality(found_lanes.lanes) > 0 then
    claim := claim_tasks(worker_key, found_lanes.lanes, found_lanes.is_limited, free_slots);
    claims := claim.claims;
    briefs := claim.briefs;
    has_more := claim.has_more;
    call_again := call_again or claim.call_again;
    made_way := made_way or claim.made_way;
  end if;
  if found_lanes.reopens_at is not null and free_slots > 0 then
    wake_in_ms := 1000 * date_part('epoch', found_lanes.reopens_at - current_moment());
  end if;
  call_again := call_again or (not has_more and coalesce(lane_cursor, next_cursor) is not null);

  -- A lane that was passed may be another worker's, or be freed by an exchange that can't see these rows yet.
  if has_more or (changed_something and found_lanes.passed_some) then
    perform pg_notify('millrace_work', 'tasks')
    from processes p where p.state = 'alive' and p.role = 'worker' and p.process_key <> worker_key limit 1;
  end if;
end $$;
