create or replace function millrace.link_login(username text, database_login text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  user_key integer;
begin
  perform authorize('manage_users');
  user_key := user_key_of(username);
  perform audit('link_login', subject => username, details => jsonb_build_object('database_login', database_login));
  perform unlink_login(user_key);
  if database_login is null then
    return;
  elsif not exists (select from pg_roles r where r.rolname = database_login and r.rolcanlogin) then
    raise no_data_found using
      message = format('PostgreSQL has no login %L', database_login),
      hint = format('Create it first: create role %I login password ''...''', database_login);
  elsif owns_installation(database_login) then
    raise invalid_parameter_value using
      message = format('The login %L owns Millrace''s tables, so no permission could limit it', database_login),
      hint = 'Link a login that is neither a superuser nor a member of the owner.';
  elsif exists (select from pg_roles r where r.rolname = database_login and (r.rolbypassrls or not r.rolinherit)) then
    raise invalid_parameter_value using
      message = format('Permissions can''t apply to the login %L, which has BYPASSRLS or NOINHERIT', database_login),
      hint = format('Link another, or run: alter role %I nobypassrls inherit', database_login);
  elsif exists (select from users u where u.database_login = database_login) then
    raise unique_violation using
      message = format('The login %L is linked to another user', database_login), hint = 'See millrace.users.';
  end if;
  update users u set database_login = database_login where u.user_key = user_key;
  execute format('grant %I to %I', member_role(), database_login);
end $$;

comment on function millrace.link_login is
'Has a PostgreSQL login act as a user, in psql and in the CLI. A null login removes the link.';
