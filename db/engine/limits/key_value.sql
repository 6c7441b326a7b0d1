-- The value at a limitPerKey's path: {params, name, ...} in a run, or {item, ...} in a mapped task's item.
-- All that lack one share the empty key.
create or replace function millrace_engine.key_value(path text[], version_key integer, conf jsonb, item json) returns text
language plpgsql stable as $$
declare
  part jsonb;
  value text;
begin
  if path[1] = 'item' then
    part := item #> path[2:];
  else
    part := coalesce(conf -> path[2], (
      select (p -> 'default')::jsonb from dag_versions v cross join json_array_elements(v.params) p
      where v.version_key = key_value.version_key and p ->> 'name' = path[2]
    )) #> path[3:];
  end if;
  value := without_seals(part) #>> '{}';
  -- It has to fit an index.
  return case when length(value) > 250 then left(value, 200) || '... ' || md5(value) else coalesce(value, '') end;
end $$;
