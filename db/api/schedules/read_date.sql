create or replace function millrace.read_date(date text, timezone text default 'UTC') returns timestamptz
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform require_caller();
  return read_bound('The date', date, coalesce(timezone, 'UTC'));
end $$;

comment on function millrace.read_date is
'A date as people type it, year first, as a moment. Without an offset it is read in the given zone, never the session''s.';
