-- The zone, or null if this server's list lacks it. Node's may be newer, or keep a name that this one has dropped.
create or replace function millrace_engine.known_zone(zone text) returns text
language plpgsql stable as $$
begin
  return case when now() at time zone zone is not null then zone end;
exception when invalid_parameter_value then
  return null;
end $$;
