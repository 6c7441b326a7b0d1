-- Each half joins dags itself, so that a filter on dag_id reaches its indexes.
create or replace view millrace.upcoming_runs as
select
  d.dag_id,
  e.run_at,
  e.logical_date,
  e.logical_date as data_interval_start,
  e.interval_end as data_interval_end,
  e.run_id,
  'planned' as state,
  e.run_at as original_run_at,
  null as changed_by,
  null as reason
from millrace_engine.expected_runs e
join millrace_engine.dags d on d.dag_key = e.dag_key
union all
select
  d.dag_id, c.run_at, c.logical_date, c.logical_date, c.interval_end, c.run_id,
  case when c.is_skipped then 'skipped' else 'moved' end, c.original_run_at, c.username, c.reason
from millrace_engine.changed_runs c
join millrace_engine.dags d on d.dag_key = c.dag_key and not (d.is_paused or d.is_removed);

comment on view millrace.upcoming_runs is
  'The next scheduled runs of each DAG that isn''t paused, and when they start. A run_at in the past is a run that is owed. plan_ahead() adds later ones.';
comment on column millrace.upcoming_runs.run_id is 'The id that the run will get.';
comment on column millrace.upcoming_runs.state is 'planned, moved, or skipped for one that will not start.';
comment on column millrace.upcoming_runs.original_run_at is 'When its schedule has it start.';
comment on column millrace.upcoming_runs.changed_by is 'Who skipped or moved it.';
