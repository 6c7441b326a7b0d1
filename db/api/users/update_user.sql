create or replace function millrace.update_user(
  username text, roles text[] default null, is_active boolean default null,
  email text default null, first_name text default null, last_name text default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  user_key integer;
begin
  perform authorize('manage_users');
  user_key := user_key_of(username);
  update users u set is_active = coalesce(is_active, u.is_active) where u.user_key = user_key;
  delete from tokens t where t.user_key = user_key and t.kind = 'session' and not is_active;
  perform set_profile(user_key, email, first_name, last_name);
  perform set_roles(user_key, roles) where roles is not null;
  perform audit('update_user', subject => username, details => jsonb_build_object(
    'roles', roles, 'is_active', is_active, 'email', email, 'first_name', first_name, 'last_name', last_name
  ));
end $$;

comment on function millrace.update_user is
'Changes what is given and keeps the rest. roles replaces the user''s roles, and empty text removes an address or a name.';
