create or replace function millrace_engine.lines_of(chunk log_chunks)
returns table (line_number integer, logged_at timestamptz, line text)
language sql stable as $$
  -- string_to_array gives nothing for one empty line, so unnest pads it with a null.
  select chunk.first_line + l.n::integer - 1, chunk.logged_at - l.age * interval '1 millisecond', coalesce(l.line, '')
  from unnest(chunk.ages, pg_catalog.string_to_array(chunk.lines, E'\n')) with ordinality l (age, line, n)
$$;
