-- What task logs take as stored, from about 500 pages however many there are. The table's own size wouldn't do:
-- it doesn't shrink when logs are deleted.
create or replace function millrace_engine.log_volume(out stored_bytes bigint, out last_day_bytes bigint)
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
declare
  share float8 := least(1, 500.0 * current_setting('block_size')::integer / greatest(1, pg_relation_size('log_chunks')));
  day_ago timestamptz := current_moment() - interval '1 day';
  row_overhead constant integer := 100;
begin
  select coalesce(sum(bytes), 0) / share, coalesce(sum(bytes) filter (where logged_at > day_ago), 0) / share
  into stored_bytes, last_day_bytes
  from (
    select c.logged_at, pg_column_size(c.lines) + pg_column_size(c.ages) + row_overhead as bytes
    from log_chunks c tablesample system (100 * share) repeatable (0)
  ) sample;
end $$;
