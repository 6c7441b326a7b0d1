create or replace function millrace.delete_user(username text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  user_key integer;
begin
  perform authorize('manage_users');
  user_key := user_key_of(username);
  perform audit('delete_user', subject => username), unlink_login(user_key);
  delete from users u where u.user_key = user_key;
end $$;

comment on function millrace.delete_user is
'Deletes a user with their sessions and tokens. Their entries in the audit log stay.';
