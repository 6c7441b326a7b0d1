-- Airflow's list, as a pattern that ignores case. A name that contains one of these words holds a secret.
create or replace function millrace_engine.sensitive_names() returns text
language sql immutable set search_path = millrace_engine, pg_temp as $$
  select 'access_key|api_key|apikey|authorization|connection_string|keyfile_dict|passphrase|passwd|password|'
    'private_key|proxy|proxies|secret|service_account|token'
$$;
