-- When a run was meant to start.
create or replace function millrace_engine.run_due_at(run runs) returns timestamptz
language sql stable as $$
  select case run.run_type when 'scheduled' then run.data_interval_end else run.queued_at end
$$;
