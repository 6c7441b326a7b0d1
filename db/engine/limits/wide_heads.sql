-- The first row of each lane, of up to 64, whose tasks need several slots at once, one of them in these limits.
create or replace function millrace_engine.wide_heads(limit_keys integer[]) returns ready[]
language plpgsql stable as $$
declare
  -- Parked lanes sort before {0}.
  reached integer[] := '{0}';
  head ready;
  heads ready[];
begin
  for step in 1 .. 64 loop
    select * into head from ready q where q.is_wide and q.lane > reached order by q.lane, q.rank, q.run_key, q.task_key, q.map_index limit 1;
    exit when not found;
    reached := head.lane;
    if exists (select from lane_limits(head.lane) p where p.limit_key = any (limit_keys)) then
      heads := array_append(heads, head);
    end if;
  end loop;
  return heads;
end $$;
