-- Counts one start against a limit's rate for each time that it is listed, and forgets those that no longer count.
-- The caller holds the limits' locks, and has started the attempts, so none is dated earlier than it began.
create or replace function millrace_engine.record_starts(limit_keys integer[]) returns void
language plpgsql as $$
declare
  moment timestamptz := current_moment();
  counted record;
begin
  for counted in select k.key, count(*) as starts from unnest(limit_keys) k (key) group by 1 loop
    delete from recent_starts s
    where s.limit_key = counted.key and s.started_at <= moment - (select l.rate_period from limits l where l.limit_key = counted.key);

    insert into recent_starts (limit_key, starts, started_at, total)
    select counted.key, counted.starts, greatest(moment, max(latest.started_at)), coalesce(max(latest.total), 0) + counted.starts
    from (select * from recent_starts s where s.limit_key = counted.key order by s.started_at desc, s.total desc limit 1) latest;
  end loop;
end $$;
