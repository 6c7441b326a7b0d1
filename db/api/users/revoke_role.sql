create or replace function millrace.revoke_role(username text, role text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform authorize('manage_users');
  perform audit('revoke_role', subject => username, details => jsonb_build_object('role', role));
  delete from user_roles r where (r.user_key, r.role_key) = (user_key_of(username), role_key_of(role));
  if not found then
    raise no_data_found using message = format('The user %L has no role %L', username, role), hint = 'See millrace.users.';
  end if;
end $$;

comment on function millrace.revoke_role is
'Takes a role from a user, with effect from their next statement or request.';
