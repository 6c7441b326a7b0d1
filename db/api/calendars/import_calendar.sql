create or replace function millrace.import_calendar(
  name text, days jsonb, replace boolean default false, first_day date default null, covers_until date default null
) returns integer
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  calendar calendars := begin_calendar_edit(name, null);
  listed calendar_days[];
  disputed date;
  day_count integer;
begin
  if coalesce(case when jsonb_typeof(days) = 'array' then jsonb_array_length(days) end, 0) not between 1 and 100000 then
    raise invalid_parameter_value using
      message = 'The days to import must be a list of 1 to 100000 entries',
      hint = 'Write [{"day": "2031-01-01", "name": "New Year"}, ...].';
  end if;
  listed := array(select read_listed_day(e.entry, e.place) from jsonb_array_elements(days) with ordinality e (entry, place));
  disputed := (select l.day from unnest(listed) l group by l.day having count(distinct l.is_business_day) > 1 order by 1 limit 1);
  if disputed is not null then
    raise invalid_parameter_value using
      message = format('%s is listed both as a holiday and as a business day', to_char(disputed, 'YYYY-MM-DD')),
      hint = 'Keep one of the two.';
  end if;

  if replace then
    delete from calendar_days d where d.calendar_key = calendar.calendar_key;
    -- The years that only the old list spoke for are no longer covered.
    if found then
      calendar.first_day := case when not isfinite(calendar.first_day) then calendar.first_day end;
      calendar.covers_until := case when not isfinite(calendar.covers_until) then calendar.covers_until end;
    end if;
  end if;
  insert into calendar_days
  select calendar.calendar_key, l.day, string_agg(distinct l.name, ', '), bool_or(l.is_business_day)
  from unnest(listed) l group by l.day
  on conflict on constraint calendar_days_pkey do update set name = excluded.name, is_business_day = excluded.is_business_day;
  get diagnostics day_count = row_count;

  calendar := with_listed_years(calendar, array(select l.day from unnest(listed) l));
  calendar.first_day := coalesce(first_day, calendar.first_day);
  calendar.covers_until := coalesce(covers_until, calendar.covers_until);
  perform store_coverage(calendar);
  perform audit('import_calendar', subject => name, details => jsonb_build_object('days', day_count, 'replace', replace));
  return day_count;
end $$;

comment on function millrace.import_calendar is
'Adds a list of {day, name, is_business_day} to a calendar, or replaces its list, all or nothing, and returns how many days that was. Creates the calendar if need be. It then covers the list''s whole years too, unless first_day or covers_until says otherwise.';
