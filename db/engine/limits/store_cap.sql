-- Stores a cap that a DAG declares, or lifts one that it no longer does, and returns its part of a lane.
create or replace function millrace_engine.store_cap(
  kind limit_kind, name text, partition integer, capacity integer, starts integer default null, period interval default null
) returns integer[]
language plpgsql as $$
#variable_conflict use_variable
declare
  part integer[];
begin
  if capacity is not null or starts is not null then
    part := array[limit_key_of(kind, name), partition, 1];
  end if;
  update limits l set capacity = capacity, rate_starts = starts, rate_period = period
  where l.kind = kind and l.name = name
    and (l.capacity, l.rate_starts, l.rate_period) is distinct from (capacity, starts, period);
  return part;
end $$;
