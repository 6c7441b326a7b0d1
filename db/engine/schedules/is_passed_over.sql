-- The rule of catch-up: whether a planned run is left out, given when the one after it is due.
create or replace function millrace_engine.is_passed_over(
  plan plans, planned planned_runs, next_run_at timestamptz, now_at timestamptz
) returns boolean
language sql immutable as $$
  select planned.last_logical_date is not null
    or (not plan.catches_up and coalesce(next_run_at <= now_at, false))
    or (
      plan.schedule -> 'catchup' = 'false' and plan.schedule #>> '{timetable,kind}' <> 'once'
      and planned.run_at < plan.resumed_at
    )
$$;
