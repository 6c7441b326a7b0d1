-- The texts and numbers under a sensitive key, at any depth of a JSON text. None if it isn't JSON.
create or replace function millrace_engine.sensitive_parts(document text) returns setof text
language plpgsql immutable as $$
begin
  return query
    select part #>> '{}'
    from jsonb_path_query(replace(document, '\u0000', '\u0020')::jsonb, 'strict $.** ? (@.type() == "object")') holder
    cross join jsonb_each(holder) member
    cross join jsonb_path_query(member.value, 'strict $.** ? (@.type() == "number" || @ != "" && @.type() == "string")') part
    where member.key ~* sensitive_names();
exception when data_exception then
  return;
end $$;
