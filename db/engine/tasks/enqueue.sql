-- Gives queued task instances their ready rows. A backfill's tasks rank behind all others.
-- The caller holds the runs' locks; this takes no other.
create or replace function millrace_engine.enqueue(queued transition[]) returns void
language plpgsql as $$
begin
  insert into ready (run_key, task_key, map_index, lane, rank)
  select q.run_key, q.task_key, q.map_index, lane_in_run(t.lane, q.run_key),
    (select case when r.backfill_key is null then 0 else 1::bigint << 40 end from runs r where r.run_key = q.run_key)
      - t.priority
  from unnest(queued) q
  cross join lateral (
    select t.lane, t.priority from tasks t where t.version_key = q.version_key and t.task_key = q.task_key offset 0
  ) t;
end $$;
