-- A process renews every tenth of its lease, so one that is silent for half of it is in trouble.
-- Runs as the owner, since a view calls it and members can't name the clock.
create or replace function millrace_engine.is_fresh(process processes) returns boolean
language sql stable security definer set search_path = millrace_engine, pg_temp as $$
  select process.state = 'alive' and process.renewed_at >= current_moment() - process.lease / 2
$$;
