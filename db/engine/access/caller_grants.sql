-- What the caller has been granted, with what follows from it: changing a thing includes seeing it.
create or replace function millrace_engine.caller_grants() returns table (permission text, dag_id text, tag text)
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
declare
  caller integer := caller_key();
begin
  if is_owner() then
    return query select p.permission, null, null from permissions p;
    return;
  end if;
  return query
    select distinct held.permission, g.dag_id, g.tag
    from user_roles r
    join grants g using (role_key)
    join permissions p using (permission)
    cross join lateral (values
      (g.permission),
      (case when p.is_per_dag then 'read_dags' else regexp_replace(g.permission, '^(edit|operate)_', 'read_') end)
    ) held (permission)
    where r.user_key = caller;
end $$;
