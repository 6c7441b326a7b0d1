-- For a function that creates or changes: must_exist true only changes, false only creates, and null does either.
create or replace function millrace_engine.check_existence(kind text, name text, does_exist boolean, must_exist boolean)
returns void
language plpgsql immutable as $$
begin
  if must_exist and not does_exist then
    raise no_data_found using
      message = format('There is no %s %L', kind, name), hint = format('See millrace.%ss.', lower(kind));
  elsif does_exist and not must_exist then
    raise unique_violation using
      message = format('The %s %L already exists', kind, name), hint = 'Change or delete it, or choose another name.';
  end if;
end $$;
