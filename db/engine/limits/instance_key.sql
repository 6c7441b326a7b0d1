-- The value that a task instance counts under for its task's limitPerKey.
create or replace function millrace_engine.instance_key(run_key bigint, key_path text[], scope_key integer, map_index integer)
returns text
language plpgsql stable as $$
#variable_conflict use_variable
begin
  return (
    select key_value(key_path, r.version_key, r.conf, case when key_path[1] = 'item' then mapped_item(run_key, scope_key, map_index) end)
    from runs r where r.run_key = run_key
  );
end $$;
