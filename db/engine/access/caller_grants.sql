create or replace function millrace_engine.caller_grants() returns table (permission text, dag_id text, tag text)
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
declare
  caller integer := caller_key();
begin
  if is_owner() then
    return query select p.permission, null, null from permissions p;
  else
    return query select distinct * from grants_of(caller);
  end if;
end $$;
