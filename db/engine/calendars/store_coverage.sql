-- Sets the dates that a calendar covers, and tells of listed days that lie beyond them. The caller has begun an edit.
create or replace function millrace_engine.store_coverage(calendar calendars) returns void
language plpgsql as $$
declare
  stray date := (
    select min(d.day) from calendar_days d where d.calendar_key = calendar.calendar_key and d.day > calendar.covers_until
  );
begin
  if calendar.first_day > calendar.covers_until or calendar.first_day = 'infinity' or calendar.covers_until = '-infinity' then
    raise invalid_parameter_value using
      message = format('The calendar %L would cover no day: first_day is %s, and covers_until is %s',
        calendar.name, calendar.first_day, calendar.covers_until),
      hint = 'Give a first_day that is not after covers_until.';
  end if;
  perform check_day(bound) from unnest(array[calendar.first_day, calendar.covers_until]) bound where isfinite(bound);
  update calendars c set first_day = calendar.first_day, covers_until = calendar.covers_until
  where c.calendar_key = calendar.calendar_key;
  if stray is not null then
    raise notice 'The calendar % lists %, but covers dates only until %. Once all later holidays are in, raise covers_until.',
      quote_literal(calendar.name), stray, calendar.covers_until;
  end if;
end $$;
