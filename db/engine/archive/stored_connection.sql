-- The row as it is stored, or null, for a process that reaches the log archive.
create or replace function millrace_engine.stored_connection(conn_id text) returns json
language sql stable set search_path = millrace_engine, pg_temp as $$
  select answer_connection(null, json_build_object('key', conn_id))
$$;
