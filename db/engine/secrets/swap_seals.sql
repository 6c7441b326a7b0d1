-- Replaces sealed texts in a JSON text. `swaps` has the new ones, by the old.
create or replace function millrace_engine.swap_seals(document text, swaps jsonb) returns text
language sql immutable as $$
  select string_agg(coalesce((swaps ->> old) || substr(part, length(old) + 1), part), '"millrace-sealed:' order by n)
  from string_to_table(document, '"millrace-sealed:') with ordinality parts (part, n)
  cross join split_part(part, ':', 1) old
$$;
