create or replace function millrace_engine.set_roles(user_key integer, role_names text[]) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  delete from user_roles r where r.user_key = user_key;
  insert into user_roles select distinct user_key, role_key_of(name) from unnest(role_names) name on conflict do nothing;
end $$;
