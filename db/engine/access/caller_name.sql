-- Null when the database's owner acts as itself.
create or replace function millrace_engine.caller_name() returns text
language plpgsql stable as $$
declare
  caller integer := caller_key();
begin
  if caller is null then
    return null;
  end if;
  return (select u.username from users u where u.user_key = caller);
end $$;
