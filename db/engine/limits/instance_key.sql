-- The value that a task instance counts under for its task's limitPerKey.
create or replace function millrace_engine.instance_key(run_key bigint, key_path text[], scope_key integer, map_index integer)
returns text
language plpgsql stable as $$
#variable_conflict use_variable
begin
  if key_path[1] = 'item' then
    return key_value(key_path, null, null, mapped_item(run_key, scope_key, map_index));
  end if;
  return (select key_value(key_path, r.version_key, r.conf, null) from runs r where r.run_key = run_key);
end $$;
