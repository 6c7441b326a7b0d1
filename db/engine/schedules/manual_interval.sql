-- The interval of a manual run: the latest complete one. Nulls when only a scheduler can work it out.
create or replace function millrace_engine.manual_interval(
  dag_key integer, logical_date timestamptz, out interval_start timestamptz, out interval_end timestamptz
)
language plpgsql stable as $$
#variable_conflict use_variable
declare
  schedule jsonb := (select p.schedule from plans p where p.dag_key = dag_key);
  timetable jsonb := schedule -> 'timetable';
begin
  if schedule is null or schedule ->> 'logicalDate' = 'firing' or timetable ->> 'kind' = 'once' then
    interval_start := logical_date;
    interval_end := logical_date;
  elsif timetable ->> 'kind' = 'interval' then
    -- As in Airflow, a fixed interval ends at the logical date itself.
    interval_end := logical_date;
    interval_start := logical_date - (timetable ->> 'milliseconds')::bigint * interval '1 millisecond';
    if (timetable ->> 'months')::integer + (timetable ->> 'days')::integer > 0 then
      interval_start := (
        (interval_start at time zone (schedule ->> 'timezone'))
        - make_interval(months => (timetable ->> 'months')::integer, days => (timetable ->> 'days')::integer)
      ) at time zone (schedule ->> 'timezone');
    end if;
  else
    select n.previous_start, n.logical_date into interval_start, interval_end
    from (
      select * from planned_runs n where n.dag_key = dag_key and n.logical_date <= logical_date
      order by n.logical_date desc limit 1
    ) n
    where logical_date < n.interval_end and n.previous_start is not null;
  end if;
end $$;
