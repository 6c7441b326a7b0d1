-- One that no schedule follows may still serve templates, but is taken to be retired a month after its end.
create or replace function millrace_engine.check_calendars() returns setof problem
language sql as $$
  select 'calendar_running_out', c.name,
    format('It %s dates only until %s, and nothing that uses it can go beyond that',
      case when c.covers_until < today then 'covered' else 'covers' end, to_char(c.covers_until, 'YYYY-MM-DD')),
    format('Import the next year''s holidays, or select millrace.set_calendar(%L, covers_until => a later date)', c.name),
    null::integer, false
  from calendars c, cast(current_moment() at time zone 'UTC' as date) today
  where c.covers_until < today + health_limit('calendar_days', '60')::integer and (
    c.covers_until > today - 31 or exists (select from plans p where p.calendar = c.name and p.is_active)
  )
$$;
