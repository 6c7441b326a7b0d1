create or replace function millrace_engine.check_day(day date) returns void
language plpgsql stable as $$
begin
  if day is null or day not between '0001-01-01' and '9999-12-31' then
    raise invalid_parameter_value using
      message = format('%s is not a day of the years 1 to 9999', coalesce(day::text, 'Null')),
      hint = 'Write it year first, as ''2031-01-31''.';
  end if;
end $$;
