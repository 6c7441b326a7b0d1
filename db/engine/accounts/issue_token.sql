-- Returns a new token, of which only the hash is kept. The prefix lets secret scanners find a leaked one.
create or replace function millrace_engine.issue_token(user_key integer, kind token_kind, name text, expires_at timestamptz)
returns text
language plpgsql as $$
#variable_conflict use_variable
declare
  -- A UUID has 122 bits from the server's strong random source.
  token text := 'millrace_' || encode(sha256((gen_random_uuid()::text || gen_random_uuid() || gen_random_uuid())::bytea), 'hex');
begin
  insert into tokens (token_hash, user_key, kind, name, created_at, expires_at)
  values (token_hash(token), user_key, kind, name, current_moment(), expires_at);
  return token;
end $$;
