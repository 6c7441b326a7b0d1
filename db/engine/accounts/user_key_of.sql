create or replace function millrace_engine.user_key_of(username text) returns integer
language plpgsql stable as $$
declare
  found_key integer := (select u.user_key from users u where lower(u.username) = lower(user_key_of.username));
begin
  if found_key is null then
    raise no_data_found using message = format('There is no user %L', username), hint = 'See millrace.users.';
  end if;
  return found_key;
end $$;
