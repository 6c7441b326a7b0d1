create or replace function millrace_engine.check_name(what text, name text) returns void
language plpgsql immutable as $$
begin
  if name is null or length(name) > 256 or name !~ '^\S(.*\S)?$' or name ~ '[[:cntrl:]]' then
    raise invalid_parameter_value using
      message = format('%L can''t be %s', left(name, 100), what),
      hint = 'Give 1 to 256 characters, with no control characters and no spaces around them.';
  end if;
end $$;
