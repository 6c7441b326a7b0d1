-- Whether the caller has a permission for everything, not just for some DAGs.
create or replace function millrace_engine.may(permission text) returns boolean
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
begin
  return is_owner() or exists (
    select from caller_grants() g where g.permission = may.permission and g.dag_id is null and g.tag is null
  );
end $$;
