create or replace function millrace.set_calendar_day(
  calendar text, day date, name text default null, is_business_day boolean default false
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  edited calendars := begin_calendar_edit(calendar, true);
  today date := current_moment() at time zone 'UTC';
begin
  perform check_day(day), check_length('A day''s name', name);
  insert into calendar_days values (edited.calendar_key, day, nullif(btrim(name), ''), coalesce(is_business_day, false))
  on conflict on constraint calendar_days_pkey do update set name = excluded.name, is_business_day = excluded.is_business_day;

  -- One day says nothing of the rest of its year, so it widens no bound that is set.
  edited.first_day := coalesce(edited.first_day, date_trunc('year', least(day, today, edited.covers_until)));
  edited.covers_until := coalesce(
    edited.covers_until, make_date(extract(year from greatest(day, today, edited.first_day))::integer, 12, 31));
  perform store_coverage(edited);
  perform audit('set_calendar_day', subject => calendar, details => jsonb_build_object(
    'day', day, 'name', name, 'is_business_day', is_business_day
  ));
end $$;

comment on function millrace.set_calendar_day is
'Lists a day as a holiday or, with is_business_day, as one that is worked although it is on a weekend.';
