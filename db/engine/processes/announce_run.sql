-- Tells listeners that a run was created, changed state or was deleted. Anyone who can connect can listen, so they
-- get only its number, and look it up under their own permissions.
create or replace function millrace_engine.announce_run() returns trigger
language plpgsql as $$
begin
  perform pg_catalog.pg_notify('millrace_runs', coalesce(new.run_key, old.run_key)::text);
  return null;
end $$;

create or replace trigger announce_existence after insert or delete on millrace_engine.runs
for each row execute function millrace_engine.announce_run();

create or replace trigger announce_state after update of state on millrace_engine.runs
for each row when (old.state <> new.state) execute function millrace_engine.announce_run();
