-- Has the plans that follow a calendar take in its edits, which are then forgotten. Comes back for plans that are locked.
create or replace function millrace_engine.replan_calendar(name text) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
declare
  last_key bigint := last_calendar_edit(name);
begin
  perform follow_calendar(free.plan) from (
    select p as plan from plans p where p.calendar = name and p.calendar_edit_key < last_key for no key update skip locked
  ) free;
  if exists (select from plans p where p.calendar = name and p.calendar_edit_key < last_key) then
    perform try_job_again('replan_calendar', json_build_object('calendar', name));
  else
    -- A plan that isn't committed yet has no planned runs, so it misses nothing.
    delete from calendar_edits where ctid = any (array(
      select e.ctid from calendar_edits e where e.calendar = name and e.edit_key <= last_key for update skip locked
    ));
  end if;
  perform add_jobs(array(
    select ('resolve_intervals', json_build_object('dagKey', p.dag_key), null)::job
    from plans p join schedule_faults f using (dag_key) where p.calendar = name and f.stage = 'manual_interval'
  ));
end $$;
