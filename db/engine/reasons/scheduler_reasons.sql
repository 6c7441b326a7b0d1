-- For a wait that a scheduler ends at this time.
create or replace function millrace_engine.scheduler_reasons(due_at timestamptz) returns setof waiting_reason
language sql stable as $$
  select 'no_scheduler', 'Its time has come, but no scheduler is running to wake it', '{}'::jsonb, null::timestamptz
  from heartbeats() h where due_at < current_moment() and h.role = 'scheduler' and not h.is_fresh
$$;
