create or replace function millrace.delete_variable(key text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform authorize('edit_variables');
  perform audit('delete_variable', subject => key);
  delete from variables v where v.key = delete_variable.key;
  if not found then
    raise no_data_found using message = format('There is no variable %L', key), hint = 'See millrace.variables.';
  end if;
end $$;

comment on function millrace.delete_variable is 'Deletes a variable.';
