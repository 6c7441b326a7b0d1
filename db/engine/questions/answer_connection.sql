-- The row as it is stored, or null. The worker opens it.
create or replace function millrace_engine.answer_connection(asker attempts, question json) returns json
language sql stable as $$
  select coalesce((select to_json(c) from connections c where c.conn_id = question ->> 'key'), 'null')
$$;
