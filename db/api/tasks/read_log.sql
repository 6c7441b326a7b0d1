create or replace function millrace.read_log(
  dag_id text, run_id text, task_id text, try_number integer, map_index integer default -1,
  after_line integer default 0, max_lines integer default 10000
) returns table (line_number integer, logged_at timestamptz, line text, archive json)
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  run_key bigint := authorized_run_key('read_dags', dag_id, run_id);
  task_key integer := task_key_of(dag_id, task_id);
begin
  return query
    select l.line_number, l.logged_at, l.line, null::json
    from log_chunks c cross join lines_of(c.first_line, c.logged_at, c.ages, c.lines) l
    where (c.run_key, c.task_key, c.map_index, c.try_number) = (run_key, task_key, map_index, try_number)
      and c.first_line + cardinality(c.ages) > after_line + 1 and c.first_line <= after_line::bigint + max_lines
      and l.line_number > after_line
    union all
    select p.last_line, null, format('[Lines %s to %s are archived at %s. `millrace tasks logs` shows them.]', p.first_line, p.last_line, p.url),
      describe_log_part(p)
    from log_parts p
    where (p.run_key, p.task_key, p.map_index, p.try_number) = (run_key, task_key, map_index, try_number)
      and p.is_stored and p.last_line > after_line and p.first_line <= after_line::bigint + max_lines
    order by 1 limit max_lines;
end $$;

comment on function millrace.read_log is
'A page of one try''s log, after a line number. To follow a log, call it again with the last number that you got. Archived lines are stood in for by a row that says where they are, and has archive set.';
