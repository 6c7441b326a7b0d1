create or replace function millrace_engine.is_open_on(calendar calendars, day date) returns boolean
language plpgsql stable as $$
begin
  perform check_covered(calendar, day);
  return exists (select from business_days(calendar, day, day));
end $$;
