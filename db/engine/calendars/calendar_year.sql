-- What a planner needs of a calendar: its bounds and one year's business days, in days since 1970. No row if it is missing.
create or replace function millrace_engine.calendar_year(name text, year integer)
returns table (first_day integer, last_day integer, days integer[])
language sql stable set search_path = millrace_engine, pg_temp set jit = off as $$
  select nullif(c.first_day, '-infinity') - date 'epoch', nullif(c.covers_until, 'infinity') - date 'epoch',
    array(select b - date 'epoch' from business_days(c, make_date(year, 1, 1), make_date(year, 12, 31)) b)
  from calendars c where c.name = calendar_year.name
$$;
