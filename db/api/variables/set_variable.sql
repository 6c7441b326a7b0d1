create or replace function millrace.set_variable(key text, value text, description text default null) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform authorize('edit_variables');
  if coalesce(length(key), 0) not between 1 and 250 then
    raise invalid_parameter_value using message = 'A variable''s key has 1 to 250 characters', hint = 'Give it a key.';
  elsif value is null then
    raise null_value_not_allowed using
      message = format('Variable %L needs a value', key), hint = 'To remove it, call millrace.delete_variable().';
  elsif octet_length(value) > 1048576 then
    raise program_limit_exceeded using
      message = format('The value for %L is over the limit of 1 MiB', key), hint = 'Keep the data in a table or a file.';
  end if;
  insert into variables as v values (key, value, description)
  on conflict on constraint variables_pkey
  do update set value = excluded.value, description = coalesce(excluded.description, v.description);
  perform audit('set_variable', subject => key);
end $$;

comment on function millrace.set_variable is 'Creates or changes a variable. Tasks see the new value the next time that they read it.';
