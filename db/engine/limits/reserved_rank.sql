-- A ready row that ranks below this has a reservation: it is first in line, and its slots are kept for it.
create or replace function millrace_engine.reserved_rank() returns bigint
language sql immutable as $$
  select -(1::bigint << 60)
$$;
