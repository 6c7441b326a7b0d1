-- The planned runs that nobody has skipped or moved.
create or replace view millrace_engine.as_planned_runs as
select n.dag_key, n.logical_date, n.interval_end, n.run_at, n as planned
from millrace_engine.planned_runs n
where not exists (
  select from millrace_engine.plan_changes c
  where c.dag_key = n.dag_key and c.logical_date = n.logical_date and n.last_logical_date is null
    -- A new timetable may give another interval the date of one that is over and done with.
    and (not c.is_done or c.interval_end = n.interval_end)
);
