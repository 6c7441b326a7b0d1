-- Refuses a value that the current key didn't seal. It shares the key's row, so a rotation waits for it.
create or replace function millrace_engine.checked_seal(sealed text) returns sealed_text
language plpgsql as $$
begin
  if sealed is null then
    return null;
  end if;
  perform from secret_key k where starts_with(sealed, k.key_id || '.') for share;
  if not found then
    raise invalid_parameter_value using
      message = 'This value was not sealed with the database''s current key',
      hint = 'Store secrets with `millrace variables set` or `millrace connections add`. If the key was just rotated, try again.';
  end if;
  return sealed;
exception when check_violation then
  raise invalid_parameter_value using message = 'This is not a sealed value', hint = 'Store secrets with the millrace command.';
end $$;
