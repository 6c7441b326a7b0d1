create or replace function millrace.create_user(
  username text, password text default null, roles text[] default '{}',
  email text default null, first_name text default null, last_name text default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  user_key integer;
begin
  perform authorize('manage_users');
  user_key := add_user(username);
  update users u set password_hash = new_password_hash(password) where u.user_key = user_key;
  perform set_profile(user_key, email, first_name, last_name), set_roles(user_key, roles);
  perform audit('create_user', subject => username, details => jsonb_build_object('roles', roles));
end $$;

comment on function millrace.create_user is
'Creates a user. One without a password can still have API tokens and a database login.';
