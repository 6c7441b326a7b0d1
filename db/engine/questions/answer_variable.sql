create or replace function millrace_engine.answer_variable(asker attempts, question json) returns json
language sql stable as $$
  select coalesce((select json_build_object('value', v.value) from variables v where v.key = question ->> 'key'), '{}')
$$;
