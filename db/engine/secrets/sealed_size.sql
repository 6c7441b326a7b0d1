-- The bytes of text in a sealed value, less the key's id, the nonce and the tag.
create or replace function millrace_engine.sealed_size(sealed text) returns integer
language sql immutable as $$
  select (octet_length(sealed) - 17) * 3 / 4 - 28
$$;
