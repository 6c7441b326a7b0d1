-- The business day that is so many after a day, or before it. Zero is the day itself, or else the next one that is.
create or replace function millrace_engine.count_business_days(calendar calendars, day date, days integer) returns date
language plpgsql stable as $$
declare
  direction integer := case when days < 0 then -1 else 1 end;
  near date;
  far date;
  remaining integer;
  passed date[];
begin
  perform check_day(day);
  if days is null or days not between -100000 and 100000 then
    raise invalid_parameter_value using
      message = format('%s business days can''t be added', coalesce(days::text, 'Null')),
      hint = 'Give a whole number from -100000 to 100000.';
  end if;
  near := day + sign(days)::integer;
  remaining := greatest(abs(days), 1);
  loop
    perform check_covered(calendar, near);
    far := least(greatest(near + direction * (remaining + 14), calendar.first_day), calendar.covers_until);
    passed := array(select b from business_days(calendar, least(near, far), greatest(near, far)) b order by abs(b - near));
    if cardinality(passed) >= remaining then
      return passed[remaining];
    end if;
    remaining := remaining - cardinality(passed);
    near := far + direction;
  end loop;
end $$;
