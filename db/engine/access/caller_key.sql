-- The user who is calling: the token's if one is presented, otherwise the database login's. Null is nobody.
create or replace function millrace_engine.caller_key() returns integer
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
declare
  presented bytea := caller_token_hash();
begin
  if presented is null then
    return (select u.user_key from users u where u.database_login = caller_login() and u.is_active);
  end if;
  return (
    select u.user_key from tokens t join users u using (user_key)
    where t.token_hash = presented and coalesce(t.expires_at, 'infinity') > current_moment() and u.is_active
  );
end $$;
