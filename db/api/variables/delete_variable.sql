create or replace function millrace.delete_variable(key text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform lock_entry('variable', key, must_exist => true);
  delete from variables v where v.key = delete_variable.key;
  perform audit('delete_variable', subject => key);
end $$;

comment on function millrace.delete_variable is 'Deletes a variable.';
