-- A typed date as a moment. Without an offset it is read in the DAG's zone, never the session's.
create or replace function millrace_engine.read_bound(parameter text, bound text, zone text) returns timestamptz
language plpgsql stable set datestyle = 'ISO, YMD' as $$
declare
  parts text[] := regexp_match(
    btrim(bound),
    '^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d{8})(?:(?:T|\s+)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)\s*(Z|UTC|[-+][\d:]+)?)?$', 'i');
  wall_time text := translate(parts[1], '/.', '--') || ' ' || coalesce(parts[2], '00:00');
begin
  if parts is null then
    raise invalid_datetime_format using
      message = format('%s %L %s', parameter, bound, case
        when bound ~ '^\s*\d\d?[-/.]\d\d?[-/.]\d\d' then 'could have the day or the month first'
        else 'is not a date' end),
      hint = 'Write it year first, as ''2021-01-31'' or ''2021-01-31 09:00''.';
  end if;
  if parts[3] is not null then
    return (wall_time || ' ' || parts[3])::timestamptz;
  end if;
  return wall_time::timestamp at time zone zone;
end $$;
