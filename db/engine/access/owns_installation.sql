-- Whether a role has the privileges of the one that migrated the database, which no rule could hold back.
create or replace function millrace_engine.owns_installation(login text) returns boolean
language plpgsql stable as $$
begin
  return pg_has_role(login, (select n.nspowner from pg_namespace n where n.nspname = 'millrace_engine'), 'usage');
end $$;
