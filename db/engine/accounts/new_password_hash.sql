create or replace function millrace_engine.new_password_hash(password text) returns text
language plpgsql strict as $$
begin
  if length(password) not between 1 and 1000 then
    raise invalid_parameter_value using
      message = 'A password has 1 to 1000 characters', hint = 'A few random words make a good one.';
  end if;
  return bcrypt(password);
end $$;
