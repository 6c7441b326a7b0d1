create or replace function millrace.set_sealed_variable(
  key text, sealed_value text, description text default null, must_exist boolean default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform lock_entry('variable', key, must_exist);
  perform store_variable(key, null, checked_seal(sealed_value), description, must_exist);
end $$;

comment on function millrace.set_sealed_variable is 'Stores a secret that the CLI or the webserver has encrypted. Use `millrace variables set` to get here.';
