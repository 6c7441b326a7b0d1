-- Makes the run of a planned interval, and says false if the interval has one. The caller holds the plan's lock.
create or replace function millrace_engine.make_scheduled_run(plan plans, planned planned_runs) returns boolean
language plpgsql as $$
declare
  run_date timestamptz := planned_run_date(plan, planned);
begin
  return create_run(
    plan.dag_key, 'scheduled', run_id_for('scheduled', run_date), run_date,
    case when run_date = planned.logical_date then run_date else plan.covered_until end, planned.interval_end, '{}'
  ) is not null;
end $$;
