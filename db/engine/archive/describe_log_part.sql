-- A LogPart of db/client/read-log.ts.
create or replace function millrace_engine.describe_log_part(part log_parts) returns json
language sql stable as $$
  select json_build_object(
    'id', part.part_id, 'url', part.url, 'connId', part.conn_id, 'firstLine', part.first_line, 'lastLine', part.last_line
  )
$$;
