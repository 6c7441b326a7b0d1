create or replace function millrace.set_calendar(
  name text, weekend integer[] default null, description text default null, covers_until date default null,
  must_exist boolean default null, first_day date default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  calendar calendars := begin_calendar_edit(name, must_exist);
  week constant integer[] := '{1,2,3,4,5,6,7}';
begin
  if not weekend <@ week or weekend @> week then
    raise invalid_parameter_value using
      message = format('The weekend %s %s', weekend, case when weekend <@ week then 'leaves no day to work' else 'is not a list of days from 1 to 7' end),
      hint = 'Monday is 1 and Sunday is 7, so Saturday and Sunday are ''{6,7}''.';
  end if;
  perform check_length('A description', description);
  update calendars c set
    weekend = array(select distinct d from unnest(coalesce(weekend, c.weekend)) d order by d),
    description = nullif(coalesce(description, c.description), '')
  where c.calendar_key = calendar.calendar_key;
  calendar.first_day := coalesce(first_day, calendar.first_day);
  calendar.covers_until := coalesce(covers_until, calendar.covers_until);
  perform store_coverage(calendar);
  perform audit('set_calendar', subject => name, details => jsonb_build_object(
    'weekend', weekend, 'first_day', first_day, 'covers_until', covers_until
  ));
end $$;

comment on function millrace.set_calendar is
'Creates a calendar or changes it; what is null stays as it is. weekend counts from Monday as 1, and is {6,7} at first. first_day and covers_until bound the dates that it answers for, and may be -infinity and infinity. must_exist true only changes, and false only creates.';
