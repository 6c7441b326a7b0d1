-- The one rule for what a business day is. It gives none outside the dates that the calendar covers.
create or replace function millrace_engine.business_days(calendar calendars, from_day date, to_day date)
returns setof date
language sql stable as $$
  select s.day
  from greatest(from_day, calendar.first_day) first_day,
    generate_series(0, least(to_day, calendar.covers_until) - first_day) step,
    lateral (select first_day + step as day) s
  left join calendar_days d on d.calendar_key = calendar.calendar_key and d.day = s.day
  where coalesce(d.is_business_day, extract(isodow from s.day)::integer <> all (calendar.weekend))
$$;
