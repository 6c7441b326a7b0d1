create or replace function millrace.grant_role(username text, role text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform authorize('manage_users');
  insert into user_roles values (user_key_of(username), role_key_of(role)) on conflict do nothing;
  perform audit('grant_role', subject => username, details => jsonb_build_object('role', role));
end $$;

comment on function millrace.grant_role is
'Gives a user one more role.';
