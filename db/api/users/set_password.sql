create or replace function millrace.set_password(username text, password text, current_password text default null) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  user_key integer := managed_user_key(username);
  account users := (select u from users u where u.user_key = user_key);
begin
  if user_key = caller_key() and account.password_hash is null then
    perform authorize('manage_users');
  elsif user_key = caller_key() and bcrypt(coalesce(current_password, ''), account.password_hash) <> account.password_hash then
    raise insufficient_privilege using
      message = 'Your current password is missing or wrong', hint = 'Give it as current_password, or have an admin set a new one.';
  end if;
  perform audit('set_password', subject => account.username);
  update users u set password_hash = new_password_hash(password) where u.user_key = user_key;
  delete from tokens t where t.user_key = user_key and t.kind = 'session';
  delete from failed_logins f where f.username = lower(account.username);
end $$;

comment on function millrace.set_password is
'Sets a password, or removes it if null, and ends the user''s sessions. Changing your own takes your current one; anyone else''s, manage_users.';
