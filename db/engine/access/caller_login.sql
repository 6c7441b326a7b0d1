-- The role that the connection acts as, also inside a definer function. PostgreSQL itself checks SET ROLE.
create or replace function millrace_engine.caller_login() returns text
language sql stable as $$
  select coalesce(nullif(current_setting('role'), 'none'), session_user)
$$;
