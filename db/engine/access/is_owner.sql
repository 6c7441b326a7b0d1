-- The owner may do everything, unless it presents a token to act as a user.
create or replace function millrace_engine.is_owner() returns boolean
language sql stable as $$
  select caller_token_hash() is null and owns_installation(caller_login())
$$;
