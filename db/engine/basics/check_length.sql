-- Refuses a text that people typed and that is too long. `what` starts the message, as in 'A description'.
create or replace function millrace_engine.check_length(what text, given text, most integer default 10000) returns void
language plpgsql immutable as $$
begin
  if length(given) > most then
    raise program_limit_exceeded using
      message = format('%s has at most %s characters', what, to_char(most, 'FM999,999,999')),
      hint = 'Shorten it, or link to the rest.';
  end if;
end $$;
