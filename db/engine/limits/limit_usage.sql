-- The slots held in each limit, as {"limit/partition": slots}.
create or replace function millrace_engine.limit_usage() returns jsonb
language plpgsql as $$
begin
  return coalesce((
    select jsonb_object_agg(held.name, held.slots) from (
      select a.lane[i] || '/' || a.lane[i + 1] as name, sum(a.lane[i + 2] * a.holders) as slots
      -- The condition picks the index, which forgets dead rows sooner than the heap does.
      from (select lane, count(*) as holders from millrace_engine.attempts where token > 0 group by lane) a
      cross join generate_series(2, cardinality(a.lane), 3) i
      group by 1
    ) held
  ), '{}');
end $$;
