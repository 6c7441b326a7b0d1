-- A time for a sentence.
create or replace function millrace_engine.to_the_second(moment timestamptz) returns text
language sql stable as $$
  select to_char(moment at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS "UTC"')
$$;
