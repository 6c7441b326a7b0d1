-- Null keeps a field, and empty text removes it.
create or replace function millrace_engine.set_profile(user_key integer, email text, first_name text, last_name text)
returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  if greatest(length(email), length(first_name), length(last_name)) > 512 then
    raise string_data_right_truncation using
      message = 'An email address or a name has at most 512 characters', hint = 'Shorten it.';
  end if;
  update users u set
    email = nullif(coalesce(email, u.email), ''),
    first_name = nullif(coalesce(first_name, u.first_name), ''),
    last_name = nullif(coalesce(last_name, u.last_name), '')
  where u.user_key = user_key;
end $$;
