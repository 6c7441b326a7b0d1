-- The first half of a two-part advisory lock, for each kind of thing that the engine locks that way.
create or replace function millrace_engine.lock_id(kind text) returns integer
language sql immutable as $$
  select hashtext('millrace ' || kind)
$$;
