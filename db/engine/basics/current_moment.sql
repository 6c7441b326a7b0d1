-- The only clock that the engine reads. Tests replace this function.
create or replace function millrace_engine.current_moment() returns timestamptz
language sql volatile as $$
  select pg_catalog.clock_timestamp()
$$;
