-- Gives queued task instances their ready rows. A backfill's tasks rank behind all others.
-- The caller holds the runs' locks; this takes no other.
create or replace function millrace_engine.enqueue(queued transition[]) returns void
language plpgsql as $$
declare
  turn bigint := date_part('epoch', current_moment()) * 1000000;
begin
  insert into ready (run_key, task_key, map_index, lane, rank, turn, is_wide, key_hash)
  select q.run_key, q.task_key, q.map_index, lane_in_run(t.lane, q.run_key), (r.is_behind << 40) - t.priority,
    (r.is_behind << 58) + turn, t.is_wide,
    case when t.key_path is not null then hashtext(instance_key(q.run_key, t.key_path, t.scope_key, q.map_index)) & 2147483647 end
  from unnest(queued) q
  cross join lateral (
    select t.lane, t.priority, t.is_wide, t.key_path, t.scope_key from tasks t
    where t.version_key = q.version_key and t.task_key = q.task_key offset 0
  ) t
  cross join lateral (
    select (r.backfill_key is not null)::integer::bigint as is_behind from runs r where r.run_key = q.run_key offset 0
  ) r;
end $$;
