create or replace function millrace.is_business_day(calendar text, day date) returns boolean
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform require_caller();
  return is_open_on(calendar_named(calendar), day);
end $$;

comment on function millrace.is_business_day is 'Whether a day is worked. Fails for one that the calendar doesn''t cover.';
