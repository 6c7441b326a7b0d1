create or replace function millrace.delete_calendar_day(calendar text, day date) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  edited calendars := begin_calendar_edit(calendar, true);
begin
  delete from calendar_days d where d.calendar_key = edited.calendar_key and d.day = day;
  if not found then
    raise no_data_found using
      message = format('The calendar %L does not list %s', calendar, to_char(day, 'YYYY-MM-DD')),
      hint = 'See millrace.calendar_days.';
  end if;
  perform audit('delete_calendar_day', subject => calendar, details => jsonb_build_object('day', day));
end $$;

comment on function millrace.delete_calendar_day is 'Takes a day off a calendar''s list, so that its day of the week decides again.';
