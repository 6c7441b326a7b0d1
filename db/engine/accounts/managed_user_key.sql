-- The user whose password or tokens are to change: the caller, or anyone if the caller manages users.
create or replace function millrace_engine.managed_user_key(username text) returns integer
language plpgsql stable as $$
declare
  own users := (select u from users u where u.user_key = caller_key());
begin
  if lower(coalesce(username, own.username)) = lower(own.username) then
    return own.user_key;
  end if;
  perform authorize('manage_users');
  if username is null then
    raise null_value_not_allowed using message = 'The database''s owner is not a user', hint = 'Give a username.';
  end if;
  return user_key_of(username);
end $$;
