-- The logical date that a planned run will get. After a change from hourly to daily, say, an hourly run has the
-- day's own. The day's run then covers what the old runs left, and is dated apart from them.
create or replace function millrace_engine.planned_run_date(plan plans, planned planned_runs) returns timestamptz
language plpgsql stable as $$
begin
  if (plan.covered_until >= planned.logical_date and plan.covered_until < planned.interval_end) is not true then
    return planned.logical_date;
  end if;
  -- As a range of pairs, the date can't be looked up in latest_runs, where every DAG that is due together shares it.
  if exists (
    select from runs r
    where r.dag_key = plan.dag_key and r.run_type = 'scheduled' and r.data_interval_end < planned.interval_end
      and (r.dag_key, r.logical_date) between (plan.dag_key, planned.logical_date) and (plan.dag_key, planned.logical_date)
  ) then
    return greatest(plan.covered_until, planned.logical_date + interval '1 second');
  end if;
  return planned.logical_date;
end $$;
