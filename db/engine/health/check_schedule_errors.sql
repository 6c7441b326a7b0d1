create or replace function millrace_engine.check_schedule_errors() returns setof problem
language sql as $$
  select 'schedule_error', d.dag_id, 'Its timetable fails: ' || e.message,
    'Correct the timetable in the DAG''s file', d.dag_key, true
  from millrace.schedule_errors e join dags d using (dag_id)
$$;
