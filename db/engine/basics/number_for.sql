-- An id for something that has only a name. It follows from the name, so nobody waits to be given one, and its
-- 52 bits fit a JavaScript number.
create or replace function millrace_engine.number_for(name text) returns bigint
language sql immutable strict as $$
  select ('x' || left(encode(sha256(convert_to(name, 'UTF8')), 'hex'), 13))::bit(52)::bigint
$$;
