-- How many more starts a limit's rate allows now and, if none, when it allows the next.
create or replace function millrace_engine.rate_window(limit_key integer, out starts_left integer, out reopens_at timestamptz)
language plpgsql stable as $$
#variable_conflict use_variable
declare
  rated limits := (select l from limits l where l.limit_key = limit_key);
  since timestamptz := current_moment() - rated.rate_period;
  latest bigint := (select s.total from recent_starts s where s.limit_key = limit_key order by s.started_at desc, s.total desc limit 1);
begin
  starts_left := rated.rate_starts - coalesce(latest - (
    select s.total - s.starts from recent_starts s where s.limit_key = limit_key and s.started_at > since
    order by s.started_at, s.total limit 1
  ), 0);
  if starts_left <= 0 then
    reopens_at := rated.rate_period + (
      select s.started_at from recent_starts s
      where s.limit_key = limit_key and s.started_at > since and s.total > latest - rated.rate_starts
      order by s.started_at, s.total limit 1
    );
  end if;
end $$;
