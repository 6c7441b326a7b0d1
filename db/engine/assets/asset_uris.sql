-- Every asset that a condition names. A condition is a URI, {"all": [...]} or {"any": [...]}.
create or replace function millrace_engine.asset_uris(condition jsonb) returns setof text
language sql immutable as $$
  select distinct leaf #>> '{}' from jsonb_path_query(condition, 'strict $.** ? (@.type() == "string")') leaf
$$;
