create or replace function millrace.add_business_days(calendar text, day date, days integer) returns date
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform require_caller();
  return count_business_days(calendar_named(calendar), day, days);
end $$;

comment on function millrace.add_business_days is
'The business day that is so many after a day, or before it if days is negative. 0 gives the day itself if it is one, and otherwise the next. Fails beyond the dates that the calendar covers.';
