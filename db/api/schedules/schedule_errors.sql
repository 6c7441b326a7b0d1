create or replace view millrace.schedule_errors as
select d.dag_id, f.stage::text as stage, f.message, f.failed_at
from millrace_engine.schedule_faults f
join millrace_engine.dags d on d.dag_key = f.dag_key
where not d.is_removed;

comment on view millrace.schedule_errors is
  'Why a DAG''s timetable is failing. stage is timetable for scheduled runs, or manual_interval for manual ones. A row goes once that works again.';
