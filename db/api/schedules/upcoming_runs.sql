create or replace view millrace.upcoming_runs as
select
  d.dag_id,
  e.run_at,
  e.logical_date,
  e.logical_date as data_interval_start,
  e.interval_end as data_interval_end
from millrace_engine.expected_runs e
join millrace_engine.dags d on d.dag_key = e.dag_key;

comment on view millrace.upcoming_runs is
  'The next scheduled runs of each DAG that isn''t paused, and when they start. A run_at in the past is a run that is owed.';
