-- The database role that may use the millrace schema. The webserver takes it on, and linked logins are its members.
create or replace function millrace_engine.member_role() returns text
language sql stable set search_path = millrace_engine, pg_temp as $$
  select 'millrace_' || installation_id from installation
$$;
