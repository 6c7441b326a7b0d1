-- A value or a piece of a log, from the bytes that come with an exchange. Inside its JSON each would be escaped, and
-- then read twice, byte by byte.
create or replace function millrace_engine.text_at(texts bytea, start integer, length integer) returns text
language sql stable as $$
  select pg_catalog.convert_from(pg_catalog.substr(texts, start + 1, length), 'UTF8')
$$;
