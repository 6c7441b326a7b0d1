-- How a value breaks a param's rules, as the end of a sentence about the param. Null when it keeps them.
-- The keywords mean what they do in JSON Schema: a range concerns only numbers, and a length only text.
create or replace function millrace_engine.param_fault(param jsonb, value jsonb) returns text
language plpgsql immutable as $$
#variable_conflict use_variable
declare
  kind text := jsonb_typeof(value);
  number numeric := case when kind = 'number' then value::numeric end;
  characters integer := case when kind = 'string' then length(value #>> '{}') end;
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
  end;
  return 'must be ' || rule || ', not ' || regexp_replace(value::text, '^(.{100}).+$', '\1...');
end $$;
