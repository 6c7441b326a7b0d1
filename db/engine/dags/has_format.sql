-- Whether text is a date, a time or both, as RFC 3339 spells them. A time alone needs no offset. Any other format passes.
create or replace function millrace_engine.has_format(value text, format text) returns boolean
language plpgsql immutable as $$
declare
  day constant text := '\d{4}-\d\d-\d\d';
  clock constant text := '([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?';
  zone constant text := '(Z|[+-]([01]\d|2[0-3]):[0-5]\d)';
  pattern text := case format
    when 'date' then day when 'date-time' then day || 'T' || clock || zone when 'time' then clock || zone || '?' end;
begin
  if value is null or pattern is null then
    return true;
  elsif value !~ ('^' || pattern || '$') then
    return false;
  elsif format <> 'time' then
    perform left(value, 10)::date;
  end if;
  return true;
exception when data_exception then
  return false;
end $$;
