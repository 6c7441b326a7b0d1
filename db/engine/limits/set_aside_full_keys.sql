-- Moves those of a shared lane's first rows whose key is full to their key's own lane, where the claim steps over them.
-- The caller holds the limit's lock; this waits for no other.
create or replace function millrace_engine.set_aside_full_keys(shared open_lane, reach integer) returns void
language plpgsql as $$
declare
  usage jsonb := limit_usage();
begin
  update ready q set lane = lane_with_key(q.lane, q.key_hash)
  where q.ctid = any (array(
    select f.ctid from ready f where f.lane = shared.lane order by f.rank, f.run_key, f.task_key, f.map_index
    limit reach for update skip locked
  )) and (usage ->> (q.lane[cardinality(q.lane) - 2] || '/' || q.key_hash))::integer >= shared.capacities[cardinality(shared.capacities)];
end $$;
