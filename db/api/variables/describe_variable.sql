create or replace function millrace.describe_variable(key text, description text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform lock_entry('variable', key, must_exist => true);
  perform check_length('A description', description);
  update variables v set description = nullif(description, '') where v.key = key;
  perform audit('describe_variable', subject => key);
end $$;

comment on function millrace.describe_variable is 'Changes a variable''s description, also a secret''s, and leaves its value alone.';
