-- Gives the calendar to edit, made if need be, and has the plans that follow it replanned once the edit is committed.
-- Locks its name, which only other edits need.
create or replace function millrace_engine.begin_calendar_edit(name text, must_exist boolean) returns calendars
language plpgsql as $$
#variable_conflict use_variable
declare
  calendar calendars;
begin
  perform authorize('edit_calendars');
  perform check_name('a calendar''s name', name);
  perform pg_advisory_xact_lock(lock_id('calendar'), hashtext(name));
  update calendars c set changed_at = current_moment() where c.name = name returning * into calendar;
  perform check_existence('calendar', name, found, must_exist);

  insert into calendar_edits (calendar, edited_at, covered_until) values (
    name, current_moment(), case when calendar.calendar_key is not null then coalesce(calendar.covers_until, 'infinity') end
  );
  perform add_jobs(array[('replan_calendar', json_build_object('calendar', name), null)::job]);
  if calendar.calendar_key is null then
    insert into calendars (name, changed_at) values (name, current_moment()) returning * into calendar;
  end if;
  return calendar;
end $$;
