-- Widens what a calendar covers to the whole years that an imported list speaks for. It stops at a year of which
-- the list says nothing. A calendar without bounds starts from the listed year that is nearest to now.
create or replace function millrace_engine.with_listed_years(calendar calendars, days date[]) returns calendars
language plpgsql stable as $$
declare
  nearest date := (select d from unnest(days) d order by abs(d - current_moment()::date) limit 1);
  year integer;
begin
  calendar.first_day := coalesce(calendar.first_day, least(date_trunc('year', nearest)::date, calendar.covers_until));
  calendar.covers_until := coalesce(
    calendar.covers_until, greatest(make_date(extract(year from nearest)::integer, 12, 31), calendar.first_day));
  for year in select distinct extract(year from d) from unnest(days) d where d > calendar.covers_until order by 1 loop
    exit when make_date(year, 1, 1) > calendar.covers_until + 1;
    calendar.covers_until := make_date(year, 12, 31);
  end loop;
  for year in select distinct extract(year from d) from unnest(days) d where d < calendar.first_day order by 1 desc loop
    exit when make_date(year, 12, 31) < calendar.first_day - 1;
    calendar.first_day := make_date(year, 1, 1);
  end loop;
  return calendar;
end $$;
