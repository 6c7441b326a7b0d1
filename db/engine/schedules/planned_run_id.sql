-- The id that a planned run will get. Views call it, as members who can't name the engine's tables.
create or replace function millrace_engine.planned_run_id(plan plans, planned planned_runs) returns text
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
begin
  return run_id_for('scheduled', planned_run_date(plan, planned));
end $$;
