-- When a run that is due at `due_at` is late, by a DeadlineSpec (worker/sdk/lateness.ts). PostgreSQL reads a local
-- time as schedules do: later by the gap when the clocks leave it out, and at its second pass when they repeat it.
create or replace function millrace_engine.deadline_after(due_at timestamptz, spec jsonb, zone text) returns timestamptz
language sql stable as $$
  select case when spec ? 'afterMs' then due_at + (spec ->> 'afterMs')::float8 * interval '1 millisecond' when spec ? 'time' then (
    select min(candidate)
    from generate_series(-1, 2) days,
      timezone(zone, (due_at at time zone zone)::date + days + (spec ->> 'time')::time) candidate
    where candidate > due_at
  ) end
$$;
