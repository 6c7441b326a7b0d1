create or replace function millrace.delete_role(role text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  role_key integer;
begin
  perform authorize('manage_users');
  role_key := custom_role_key(role);
  perform audit('delete_role', subject => role);
  delete from roles r where r.role_key = role_key;
end $$;

comment on function millrace.delete_role is
'Deletes a custom role, and takes it from its users.';
