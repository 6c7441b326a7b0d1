-- For the processes that encrypt and mask: see SecretPatterns in db/client/secrets/sensitive.ts.
create or replace function millrace_engine.secret_patterns() returns json
language sql immutable set search_path = millrace_engine, pg_temp as $$
  select json_build_object('name', sensitive_names(), 'text', password_in_url())
$$;
