create or replace function millrace.set_variable(
  key text, value text, description text default null, must_exist boolean default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  why_secret text;
begin
  perform lock_entry('variable', key, must_exist);
  why_secret := case
    when key ~* sensitive_names() then 'has a sensitive name'
    when exists (select from variables v where v.key = key and v.sealed_value is not null) then 'is a secret'
    when octet_length(value) > 1048576 then null
    when exists (select from sensitive_parts(value)) then 'is JSON with a sensitive key'
    when replace(value, '\/', '/') ~* password_in_url() then 'holds a URL with a password'
  end;
  if why_secret is not null then
    raise invalid_parameter_value using
      message = format('Variable %L %s, and SQL can''t encrypt it. Use `millrace variables set`', key, why_secret),
      hint = 'The console and the APIs can store it too. The database never has the key.';
  end if;
  perform store_variable(key, value, null, description, must_exist);
end $$;

comment on function millrace.set_variable is 'Creates or changes a plain variable; secrets need `millrace variables set`. must_exist true only changes, and false only creates. Tasks see the new value the next time that they read it.';
