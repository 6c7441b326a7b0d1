-- What a user has been granted, with what follows from it: changing a thing includes seeing it. Rows may repeat.
-- It is inlined, so a search for one permission stops at the first grant of it.
create or replace function millrace_engine.grants_of(user_key integer) returns table (permission text, dag_id text, tag text)
language sql stable as $$
  select g.permission, g.dag_id, g.tag
  from user_roles r join grants g using (role_key) where r.user_key = grants_of.user_key
  union all
  select case when p.is_per_dag then 'read_dags' else regexp_replace(g.permission, '^(edit|operate)_', 'read_') end, g.dag_id, g.tag
  from user_roles r join grants g using (role_key) join permissions p using (permission) where r.user_key = grants_of.user_key
$$;
