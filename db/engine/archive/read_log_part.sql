-- What to store for a part, as a PartContent of worker/scheduler/archive/store.ts. Null if its run is gone.
create or replace function millrace_engine.read_log_part(part_id uuid) returns json
language sql stable set search_path = millrace_engine, pg_temp as $$
  select json_build_object(
    'source', json_build_object(
      'dag_id', r.dag_id, 'run_id', r.run_id, 'task_id', n.task_id, 'map_index', p.map_index, 'try_number', p.try_number
    ),
    'lines', (
      select json_agg(json_build_object(
        'lineNumber', l.line_number, 'line', l.line,
        'loggedAt', to_char(l.logged_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')
      ) order by l.line_number)
      from log_chunks c cross join lines_of(c.first_line, c.logged_at, c.ages, c.lines) l
      where (c.run_key, c.task_key, c.map_index, c.try_number) = (p.run_key, p.task_key, p.map_index, p.try_number)
        and c.first_line between p.first_line and p.last_line
    )
  )
  from log_parts p join runs r using (run_key) join task_names n using (task_key)
  where p.part_id = read_log_part.part_id and not p.is_stored
$$;
