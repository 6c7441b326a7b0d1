create or replace function millrace_engine.role_key_of(role text) returns integer
language plpgsql stable as $$
declare
  found_key integer := (select r.role_key from roles r where lower(r.name) = lower(role));
begin
  if found_key is null then
    raise no_data_found using message = format('There is no role %L', role), hint = 'See millrace.roles.';
  end if;
  return found_key;
end $$;
