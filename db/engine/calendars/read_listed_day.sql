-- One entry of an imported list: {day, name, is_business_day}, or just the day.
create or replace function millrace_engine.read_listed_day(entry jsonb, place bigint) returns calendar_days
language plpgsql stable as $$
declare
  label text := format('Entry %s: the day', place);
  written text := coalesce(entry ->> 'day', case when jsonb_typeof(entry) = 'string' then entry #>> '{}' end);
  listed calendar_days;
begin
  if written is null or coalesce(jsonb_typeof(entry -> 'is_business_day'), 'null') not in ('boolean', 'null') then
    raise invalid_parameter_value using
      message = format('Entry %s is not a calendar''s day: %s', place, left(entry::text, 200)),
      hint = 'Write {"day": "2031-01-01", "name": "New Year"}, with "is_business_day": true for a weekend day that is worked.';
  elsif written ~ ':' then
    raise invalid_datetime_format using
      message = format('%s %L has a time, so its date depends on a zone', label, written), hint = 'Give the date alone.';
  end if;
  listed.day := read_bound(label, written, 'UTC') at time zone 'UTC';
  listed.name := nullif(btrim(entry ->> 'name'), '');
  perform check_length(format('Entry %s: a day''s name', place), listed.name);
  listed.is_business_day := coalesce((entry ->> 'is_business_day')::boolean, false);
  return listed;
exception when datetime_field_overflow then
  raise invalid_datetime_format using
    message = format('%s %L does not exist', label, written), hint = 'Write it as year, month and day: ''2031-01-31''.';
end $$;
