create or replace function millrace_engine.unlink_login(user_key integer) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  login text := (select u.database_login from users u where u.user_key = user_key for no key update);
begin
  if exists (select from pg_roles r where r.rolname = login) then
    execute format('revoke %I from %I', member_role(), login);
  end if;
  update users u set database_login = null where u.user_key = user_key;
end $$;
