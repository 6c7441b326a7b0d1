-- The logical date that a planned run will get. After a change from hourly to daily, say, an hourly run has the
-- day's own. The day's run then covers what the old runs left, and is dated apart from them.
create or replace function millrace_engine.planned_run_date(plan plans, planned planned_runs) returns timestamptz
language plpgsql stable as $$
begin
  if (plan.covered_until >= planned.logical_date and plan.covered_until < planned.interval_end) is not true then
    return planned.logical_date;
  end if;
  if exists (
    select from runs_dated(plan.dag_key, planned.logical_date) r where r.run_type = 'scheduled' and r.data_interval_end < planned.interval_end
  ) then
    return greatest(plan.covered_until, planned.logical_date + interval '1 second');
  end if;
  return planned.logical_date;
end $$;
