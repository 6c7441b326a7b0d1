-- Airflow's list and two extras of our integrations, as a pattern that ignores case.
-- A name that contains one of these words holds a secret.
-- An underscore may also be left out, as in privateKey, or be another separator, as in X-Api-Key.
create or replace function millrace_engine.sensitive_names() returns text
language sql immutable as $$
  select replace('access_key|api_key|authorization|connection_string|keyfile_dict|passphrase|passwd|password|'
    'private_key|proxy|proxies|secret|service_account|token|account_key|kube_config$', '_', '[-_. ]?')
$$;
