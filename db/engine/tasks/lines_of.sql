-- A stored chunk of a log, as rows.
create or replace function millrace_engine.lines_of(first_line integer, stored_at timestamptz, ages integer[], lines text)
returns table (line_number integer, logged_at timestamptz, line text)
language sql stable as $$
  -- string_to_array gives nothing for one empty line, so unnest pads it with a null.
  select first_line + l.n::integer - 1, stored_at - l.age * interval '1 millisecond', coalesce(l.line, '')
  from unnest(ages, pg_catalog.string_to_array(lines, E'\n')) with ordinality l (age, line, n)
$$;
