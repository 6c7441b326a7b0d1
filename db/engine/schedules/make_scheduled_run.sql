-- Makes the run of a planned interval, and says false if the interval has one. The caller holds the plan's lock.
create or replace function millrace_engine.make_scheduled_run(plan plans, planned planned_runs) returns boolean
language plpgsql as $$
declare
  interval_start timestamptz := planned.logical_date;
  run_date timestamptz := planned.logical_date;
begin
  -- After a change from hourly to daily, say, an hourly run has the day's logical date. The day's run then
  -- covers what the old runs left, and is dated apart from them.
  if plan.covered_until >= run_date and plan.covered_until < planned.interval_end and exists (
    select from runs r
    where r.dag_key = plan.dag_key and r.logical_date = run_date and r.run_type = 'scheduled'
      and r.data_interval_end < planned.interval_end
  ) then
    interval_start := plan.covered_until;
    run_date := greatest(plan.covered_until, run_date + interval '1 second');
  end if;
  return create_run(
    plan.dag_key, 'scheduled', 'scheduled__' || iso_time(run_date), run_date,
    interval_start, planned.interval_end, '{}'
  ) is not null;
end $$;
