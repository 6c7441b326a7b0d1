-- Refuses JSON that is too large, or too deep for JavaScript's stack. `what` starts the message.
-- Numbers come first, since the 8 characters of 1e100000 are written out as 100,001.
create or replace function millrace_engine.check_json_size(what text, value jsonb, most_mib integer) returns void
language plpgsql immutable as $$
declare
  hint constant text := 'Keep the data in a table or a file, and pass its name.';
begin
  if value = '{}' then
    return;
  elsif jsonb_path_exists(value, 'strict $.**{500} ? (@.type() == "array" || @.type() == "object")') then
    raise program_limit_exceeded using message = what || ' is over the limit of 500 levels of nesting', hint = 'Flatten it.';
  elsif exists (select from jsonb_path_query(value, 'strict $.** ? (@.type() == "number")') n where length(n::text) > 1000) then
    raise program_limit_exceeded using
      message = what || ' has a number over the limit of 1,000 digits', hint = 'Put it in double quotes to pass it as text.';
  elsif octet_length(value::text) > most_mib * 1048576 then
    raise program_limit_exceeded using message = format('%s is over the limit of %s MiB of JSON', what, most_mib), hint = hint;
  end if;
end $$;
