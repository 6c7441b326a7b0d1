-- Lets the changes to a planned run, or to a stretch of them, stand by themselves as the plan goes past.
-- Says false, and does nothing, if one is locked. The caller holds the locks of the plan and the planned run.
create or replace function millrace_engine.pass_changes(planned planned_runs) returns boolean
language plpgsql as $$
declare
  dates timestamptz[] := array(
    select c.logical_date from plan_changes c
    where c.dag_key = planned.dag_key
      and c.logical_date between planned.logical_date and coalesce(planned.last_logical_date, planned.logical_date)
  );
begin
  if cardinality(dates) > (select count(*) from (
    select from plan_changes c where c.dag_key = planned.dag_key and c.logical_date = any (dates) for update skip locked
  ) free) then
    return false;
  end if;
  update plan_changes c set interval_end = planned.interval_end, original_run_at = planned.run_at
  where c.dag_key = planned.dag_key and c.logical_date = any (dates) and planned.last_logical_date is null and not c.is_done;
  update plan_changes c set is_passed = true where c.dag_key = planned.dag_key and c.logical_date = any (dates);
  return true;
end $$;
