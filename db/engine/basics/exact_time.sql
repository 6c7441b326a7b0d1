-- A time that JavaScript can hold exactly, so that tasks and SQL agree on it.
create or replace function millrace_engine.exact_time(moment timestamptz, name text) returns timestamptz
language plpgsql stable as $$
begin
  if moment not between '1900-01-01Z' and '9999-12-30Z' then
    raise datetime_field_overflow using
      message = format('%s is %s, which is out of range', name, moment), hint = 'Give a date from 1900 to 9999.';
  end if;
  return date_trunc('milliseconds', moment);
end $$;
