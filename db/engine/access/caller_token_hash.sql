-- Anyone can set millrace.token, so it proves nothing until its hash is found among the tokens.
create or replace function millrace_engine.caller_token_hash() returns bytea
language sql stable as $$
  select token_hash(nullif(current_setting('millrace.token', true), ''))
$$;
