-- As "a, b and 3 more", from the first few of `total` names.
create or replace function millrace_engine.in_words(names text[], total bigint) returns text
language sql immutable as $$
  select case
    when total > least(cardinality(names), 3) then format('%s and %s more', array_to_string(names[:3], ', '), total - least(cardinality(names), 3))
    when total > 1 then format('%s and %s', array_to_string(names[:total - 1], ', '), names[total])
    else names[1] end
$$;
