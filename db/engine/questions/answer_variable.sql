-- The row as it is stored, or null. The worker opens it.
create or replace function millrace_engine.answer_variable(asker attempts, question json) returns json
language sql stable as $$
  select coalesce((select to_json(v) from variables v where v.key = question ->> 'key'), 'null')
$$;
