-- How a value breaks a param's rules, as the end of a sentence about the param. Null when it keeps them.
-- The keywords mean what they do in JSON Schema: a range concerns only numbers, and a length only text.
create or replace function millrace_engine.param_fault(param jsonb, value jsonb) returns text
language plpgsql immutable set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  kind text := jsonb_typeof(value);
  number numeric := case when kind = 'number' then value::numeric end;
  characters integer := case when kind = 'string' then length(value #>> '{}') end;
  size integer := case when kind = 'array' then jsonb_array_length(value) end;
  rule text;
begin
  if value is null then
    return 'is required and has no default';
  end if;

  rule := case
    when not (param -> 'type' ? kind or (param -> 'type' ? 'integer' and (number = trunc(number)) is true))
      then 'of type ' || (select string_agg(t, ' or ') from jsonb_array_elements_text(param -> 'type') t)
    when param ? 'enum' and not exists (select from jsonb_array_elements(param -> 'enum') choice where choice = value)
      then 'one of ' || (param ->> 'enum')
    when number < (param -> 'minimum')::numeric then format('at least %s (minimum)', param -> 'minimum')
    when number > (param -> 'maximum')::numeric then format('at most %s (maximum)', param -> 'maximum')
    when characters < (param -> 'minLength')::numeric
      then format('at least %s characters long (minLength)', param -> 'minLength')
    when characters > (param -> 'maxLength')::numeric
      then format('at most %s characters long (maxLength)', param -> 'maxLength')
    when kind = 'string' and not has_format(value #>> '{}', param ->> 'format')
      then format('a %s such as %s', param ->> 'format', case param ->> 'format'
        when 'date' then '2021-01-31' when 'time' then '09:30:00' else '2021-01-31T09:30:00Z' end)
    when size < (param -> 'minItems')::numeric then format('a list of at least %s (minItems)', param -> 'minItems')
    when size > (param -> 'maxItems')::numeric then format('a list of at most %s (maxItems)', param -> 'maxItems')
    when param ? 'items' and exists (
      select from jsonb_array_elements(case when size > 0 then value end) item
      where param_fault(jsonb_build_object('type', jsonb_build_array(param #> '{items,type}')), item) is not null
    ) then format('a list of type %s', param #>> '{items,type}')
  end;
  return 'must be ' || rule || ', not ' || regexp_replace(value::text, '^(.{100}).+$', '\1...');
end $$;
