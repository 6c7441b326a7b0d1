create or replace function millrace_engine.check_schedule_errors() returns setof problem
language sql as $$
  select 'schedule_error', d.dag_id, 'Its timetable fails: ' || e.message,
    case when p.calendar is null then 'Correct the timetable in the DAG''s file'
      else format('Import the calendar %L, with the dates that it lacks, or correct the DAG''s schedule', p.calendar) end,
    d.dag_key, true
  from millrace.schedule_errors e join dags d using (dag_id) join plans p using (dag_key)
  -- A paused DAG may well be waiting for its calendar to be imported.
  where p.is_active or p.calendar is null
$$;
