create or replace function millrace_engine.add_user(username text) returns integer
language plpgsql as $$
#variable_conflict use_variable
declare
  new_key integer;
begin
  perform check_name('a username', username);
  insert into users as u (username, created_at) values (username, current_moment())
  on conflict do nothing returning u.user_key into new_key;
  if new_key is null then
    raise unique_violation using
      message = format('There is a user %L already', username), hint = 'Usernames ignore letter case. See millrace.users.';
  end if;
  return new_key;
end $$;
