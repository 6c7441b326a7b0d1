-- People see a default or a choice with its secrets masked. Tasks must get the value that it stood for.
create or replace function millrace_engine.resealed_answers(sealed_form jsonb, answers jsonb) returns jsonb
language sql immutable as $$
  select answers || coalesce(jsonb_object_agg(field ->> 'name', offered), '{}')
  from jsonb_array_elements(sealed_form) field
  cross join jsonb_array_elements(coalesce(field -> 'enum', '[]') || jsonb_build_array(field -> 'default')) offered
  where millrace_engine.without_seals(offered) = answers -> (field ->> 'name')
$$;
