-- Starts a session for someone whom the webserver has verified with a provider, who then has exactly these roles.
-- They are known by issuer and subject, so a name chosen at the provider never takes over a user of that name.
create or replace function millrace_engine.log_in_by_sso(
  issuer text, subject text, username text, email text, first_name text, last_name text, roles text[],
  out token text, out expires_at timestamptz
)
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  account users;
  -- A role that the settings name but nobody has made is passed over, or it would keep earlier roles in place.
  unknown_roles text[] := array(select n from unnest(roles) n where lower(n) not in (select lower(r.name) from roles r));
  known_roles text[] := array(select n from unnest(roles) n where n <> all (unknown_roles));
  details jsonb := jsonb_build_object('issuer', issuer, 'roles', known_roles, 'unknown_roles', nullif(unknown_roles, '{}'));
begin
  perform pg_advisory_xact_lock(lock_id('login'), hashtext(subject));
  -- The lock keeps a deactivation from missing this session.
  select * into account from users u where (u.sso_issuer, u.sso_subject) = (issuer, subject) for no key update;
  if not found and cardinality(known_roles) > 0 then
    account.user_key := add_user(username);
    update users u set sso_issuer = issuer, sso_subject = subject where u.user_key = account.user_key returning * into account;
    perform audit('create_user', subject => username, username => username, details => details);
  end if;

  perform set_profile(account.user_key, email, first_name, last_name), set_roles(account.user_key, known_roles);
  if account.is_active and cardinality(known_roles) > 0 then
    select * into token, expires_at from start_session(account, details);
  else
    perform audit('log_in_failed', subject => coalesce(account.username, left(username, 256)), details => details);
  end if;
end $$;
