-- Whether the caller has a permission for everything, not just for some DAGs. A query asks once for each of its tables.
create or replace function millrace_engine.may(permission text) returns boolean
language plpgsql stable security definer set search_path = millrace_engine, pg_temp set plan_cache_mode = force_generic_plan as $$
declare
  caller integer;
begin
  if is_owner() then
    return true;
  end if;
  caller := caller_key();
  return exists (select from grants_of(caller) g where g.permission = may.permission and g.dag_id is null and g.tag is null);
end $$;
