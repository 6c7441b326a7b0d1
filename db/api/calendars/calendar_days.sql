create or replace view millrace.calendar_days as
select c.name as calendar, d.day, d.name, d.is_business_day
from millrace_engine.calendar_days d
join millrace_engine.calendars c on c.calendar_key = d.calendar_key;

comment on view millrace.calendar_days is 'The days that each calendar lists: its holidays, and the weekend days that are worked.';
