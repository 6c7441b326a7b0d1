-- When a run that is due at `due_at` is late, by a DeadlineSpec (worker/sdk/lateness.ts). PostgreSQL reads a local
-- time as schedules do: later by the gap when the clocks leave it out, and at its second pass when they repeat it.
create or replace function millrace_engine.deadline_after(due_at timestamptz, spec jsonb, zone text) returns timestamptz
language plpgsql stable as $$
declare
  due_day date := due_at at time zone zone;
  time_of_day time := spec ->> 'time';
  deadline timestamptz;
begin
  if time_of_day is null then
    return due_at + (spec ->> 'afterMs')::float8 * interval '1 millisecond';
  end if;
  -- A gap can push yesterday's past midnight.
  for days in -1 .. 2 loop
    deadline := (due_day + days + time_of_day) at time zone zone;
    exit when deadline > due_at;
  end loop;
  return deadline;
end $$;
