create or replace view millrace.schedule_errors as
select d.dag_id, f.stage, f.message, f.failed_at
from (
  select s.dag_key, s.stage::text, s.message, s.failed_at from millrace_engine.schedule_faults s
  union all
  select a.dag_key, 'asset_run', a.message, a.failed_at from millrace_engine.asset_faults a
) f
join millrace_engine.dags d on d.dag_key = f.dag_key
where not d.is_removed;

comment on view millrace.schedule_errors is
  'Why a DAG''s schedule is failing. stage is timetable, manual_interval, scheduled_run or asset_run. A row goes once the step works again.';
