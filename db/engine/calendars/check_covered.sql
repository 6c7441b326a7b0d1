-- Refuses to guess about a day whose holidays the calendar doesn't know.
create or replace function millrace_engine.check_covered(calendar calendars, day date) returns void
language plpgsql stable as $$
begin
  perform check_day(day);
  if day < calendar.first_day or day > calendar.covers_until then
    raise datetime_field_overflow using
      message = format('The calendar %L can''t tell whether %s is a business day: it covers dates %s',
        calendar.name, to_char(day, 'YYYY-MM-DD'), case when day < calendar.first_day
          then 'from ' || to_char(calendar.first_day, 'YYYY-MM-DD')
          else 'until ' || to_char(calendar.covers_until, 'YYYY-MM-DD') end),
      hint = 'Import that year''s holidays, or widen first_day or covers_until with millrace.set_calendar.';
  end if;
end $$;
