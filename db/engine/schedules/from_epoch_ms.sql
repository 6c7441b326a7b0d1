-- Exact, which to_timestamp() of a fraction is not.
create or replace function millrace_engine.from_epoch_ms(milliseconds bigint) returns timestamptz
language sql stable as $$
  select to_timestamp(milliseconds / 1000) + (milliseconds % 1000) * interval '1 millisecond'
$$;
