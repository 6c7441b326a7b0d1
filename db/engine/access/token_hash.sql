create or replace function millrace_engine.token_hash(token text) returns bytea
language sql stable as $$
  select sha256(convert_to(token, 'UTF8'))
$$;
