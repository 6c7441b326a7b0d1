create or replace function millrace_engine.mapped_item(run_key bigint, scope_key integer, map_index integer) returns json
language plpgsql stable as $$
#variable_conflict use_variable
begin
  return (select i.item from mapped_items i where (i.run_key, i.scope_key, i.map_index) = (run_key, scope_key, map_index));
end $$;
