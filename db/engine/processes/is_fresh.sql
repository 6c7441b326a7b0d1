-- A process renews every tenth of its lease, so one that is silent for half of it is in trouble.
create or replace function millrace_engine.is_fresh(process millrace_engine.processes) returns boolean
language sql stable as $$
  select process.state = 'alive' and process.renewed_at >= millrace_engine.current_moment() - process.lease / 2
$$;
