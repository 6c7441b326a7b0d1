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
begin
  perform pg_advisory_xact_lock(lock_id('login'), hashtext(subject));
  select * into account from users u where (u.sso_issuer, u.sso_subject) = (issuer, subject);
  if not found and cardinality(roles) = 0 then
    return;
  elsif not found then
    account.user_key := add_user(username);
    update users u set sso_issuer = issuer, sso_subject = subject where u.user_key = account.user_key returning * into account;
  end if;

  perform set_profile(account.user_key, email, first_name, last_name), set_roles(account.user_key, roles);
  if account.is_active and cardinality(roles) > 0 then
    select * into token, expires_at from start_session(account, jsonb_build_object('issuer', issuer, 'roles', roles));
  end if;
end $$;
