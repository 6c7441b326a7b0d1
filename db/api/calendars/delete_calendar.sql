create or replace function millrace.delete_calendar(name text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  calendar calendars := begin_calendar_edit(name, true);
begin
  if exists (select from plans p join dags d using (dag_key) where p.calendar = name and not d.is_removed) then
    -- It gives no count, since the caller may not see those DAGs.
    raise object_in_use using
      message = format('The calendar %L is in a DAG''s schedule', name),
      hint = 'Change those schedules first. See dag_ids in millrace.calendars.';
  end if;
  delete from calendars c where c.calendar_key = calendar.calendar_key;
  perform audit('delete_calendar', subject => name);
end $$;

comment on function millrace.delete_calendar is 'Deletes a calendar, unless a DAG''s schedule follows it.';
