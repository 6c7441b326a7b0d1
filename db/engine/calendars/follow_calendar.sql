-- Drops what a plan holds for the time after its calendar was edited, to be planned again. Says whether there was
-- an edit to take in, or null if somebody is changing one of those runs. The caller holds the plan's lock.
create or replace function millrace_engine.follow_calendar(plan plans) returns boolean
language plpgsql as $$
declare
  edit record;
  outdated timestamptz[];
  is_fresh boolean;
begin
  select e.edited_at, e.covered_until, max(e.edit_key) over () as last_key into edit from calendar_edits e
  where e.calendar = plan.calendar and e.edit_key > plan.calendar_edit_key order by e.edit_key limit 1;
  if not found then
    return false;
  end if;

  is_fresh := plan.passed_logical_date is null and not exists (select from planned_runs n where n.dag_key = plan.dag_key);
  outdated := array(
    select n.logical_date from planned_runs n where n.dag_key = plan.dag_key and n.run_at > edit.edited_at for update skip locked
  );
  if cardinality(outdated) < (select count(*) from planned_runs n where n.dag_key = plan.dag_key and n.run_at > edit.edited_at) then
    return null;
  end if;
  delete from planned_runs n where n.dag_key = plan.dag_key and n.logical_date = any (outdated);

  -- Not for a plan that is behind, nor for the time that the calendar didn't cover: those runs are still owed.
  if edit.covered_until is not null and (cardinality(outdated) > 0 or plan.is_complete) then
    plan.calendar_settled_until := greatest(plan.calendar_settled_until, least(
      edit.edited_at, (edit.covered_until + interval '1 day - 1 ms') at time zone (plan.schedule ->> 'timezone')
    ));
  end if;
  update plans p set
    calendar_edit_key = edit.last_key, calendar_settled_until = plan.calendar_settled_until,
    -- A schedule that has waited for its calendar begins now.
    resumed_at = case when is_fresh then greatest(p.resumed_at, edit.edited_at) else p.resumed_at end,
    revision = p.revision + 1, is_complete = false, extend_at = current_moment()
  where p.dag_key = plan.dag_key;
  delete from schedule_faults f where f.dag_key = plan.dag_key and f.stage = 'timetable';
  return true;
end $$;
