-- The slots held in each limit, as {"limit/partition": slots}: by all, or by those that were in line before a ready row.
create or replace function millrace_engine.limit_usage(ahead_of ready default null) returns jsonb
language plpgsql stable as $$
begin
  return coalesce((
    select jsonb_object_agg(held.name, held.slots) from (
      select p.limit_key || '/' || p.partition as name, sum(p.slots * a.holders) as slots
      from (
        select a.lane, count(*) as holders from attempts a
        -- The condition picks the index, which forgets dead rows sooner than the heap does.
        where a.token > 0 and (ahead_of.turn is null
          or (a.turn, a.rank, a.run_key, a.task_key) <= (ahead_of.turn, ahead_of.rank, ahead_of.run_key, ahead_of.task_key))
        group by a.lane
      ) a
      cross join lane_limits(a.lane) p
      group by 1
    ) held
  ), '{}');
end $$;
