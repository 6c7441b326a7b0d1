create or replace function millrace_engine.custom_role_key(role text) returns integer
language plpgsql stable as $$
declare
  found_key integer := role_key_of(role);
begin
  if (select r.is_built_in from roles r where r.role_key = found_key) then
    raise object_not_in_prerequisite_state using
      message = format('The role %L is built in, and can''t be changed', role),
      hint = 'Make another with millrace.create_role(). A user may have several.';
  end if;
  return found_key;
end $$;
