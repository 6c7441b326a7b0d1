create or replace function millrace_engine.calendar_named(name text) returns calendars
language plpgsql stable as $$
#variable_conflict use_variable
declare
  calendar calendars := (select c from calendars c where c.name = name);
begin
  perform check_existence('calendar', name, calendar.calendar_key is not null, true);
  return calendar;
end $$;
