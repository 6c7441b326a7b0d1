create or replace view millrace.calendars as
select
  c.name,
  c.description,
  c.weekend,
  nullif(c.first_day, '-infinity') as first_day,
  nullif(c.covers_until, 'infinity') as covers_until,
  (select count(*)::integer from millrace_engine.calendar_days d where d.calendar_key = c.calendar_key and not d.is_business_day) as holidays,
  array(
    select d.dag_id from millrace_engine.plans p join millrace_engine.dags d on d.dag_key = p.dag_key
    where p.calendar = c.name and not d.is_removed order by d.dag_id
  ) as dag_ids,
  c.changed_at
from millrace_engine.calendars c;

comment on view millrace.calendars is 'Business calendars, for schedules and templates.';
comment on column millrace.calendars.weekend is 'The days of the week that are not worked: Monday is 1, and Sunday 7.';
comment on column millrace.calendars.first_day is 'The first date that it can answer for. Null is no bound.';
comment on column millrace.calendars.covers_until is 'The last date that it can answer for. Null is no bound.';
comment on column millrace.calendars.holidays is 'How many it lists.';
comment on column millrace.calendars.dag_ids is 'The DAGs whose schedules follow it.';
