-- Stores a plain or a sealed value. A null description keeps the one there is, and an empty one removes it.
create or replace function millrace_engine.store_variable(
  key text, value text, sealed_value sealed_text, description text, must_exist boolean
) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  if value is null and sealed_value is null then
    raise null_value_not_allowed using
      message = format('Variable %L needs a value', key), hint = 'To remove it, call millrace.delete_variable().';
  elsif coalesce(octet_length(value), sealed_size(sealed_value)) > 1048576 then
    raise program_limit_exceeded using
      message = format('The value for %L is over the limit of 1 MiB', key), hint = 'Keep the data in a table or a file.';
  end if;
  perform check_length('A description', description);
  insert into variables as v values (key, value, nullif(description, ''), sealed_value)
  on conflict on constraint variables_pkey do update
  set value = excluded.value, sealed_value = excluded.sealed_value,
    description = nullif(coalesce(description, v.description), '')
  where must_exist is not false and (v.sealed_value is null or excluded.sealed_value is not null);
  if not found then
    raise unique_violation using
      message = format('The variable %L has just been created by someone else', key), hint = 'Look at it, and try again.';
  end if;
  perform audit('set_variable', subject => key);
end $$;
