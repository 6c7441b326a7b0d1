create or replace view millrace.missed_intervals as
select
  d.dag_id,
  m.logical_date,
  m.last_logical_date,
  m.logical_date as data_interval_start,
  m.interval_end as data_interval_end,
  m.reason::text as reason,
  m.passed_at,
  c.username as skipped_by,
  c.reason as skip_reason
from millrace_engine.passed_over_runs m
join millrace_engine.dags d on d.dag_key = m.dag_key
left join millrace_engine.plan_changes c on m.reason = 'skipped' and (c.dag_key, c.logical_date) = (m.dag_key, m.logical_date)
where not exists (
  select from millrace_engine.runs r
  where r.dag_key = m.dag_key and r.logical_date = m.logical_date and r.run_type in ('scheduled', 'backfill')
    and m.last_logical_date = m.logical_date
) and not exists (
  select from millrace_engine.backfill_orders b
  where b.dag_key = m.dag_key and b.stage = 'fed' and b.task_keys is null
    and b.from_date <= m.logical_date and b.to_date >= m.last_logical_date
);

comment on view millrace.missed_intervals is
  'Intervals that were passed over and haven''t been backfilled, and why: new, paused, rescheduled, outage, skipped (by skip_run) or overlap (an earlier run was still going, and the DAG''s overlap policy left this one out). A long stretch is one row, from logical_date to last_logical_date.';
comment on column millrace.missed_intervals.passed_at is 'When a scheduler passed over it.';
comment on column millrace.missed_intervals.skip_reason is 'The reason given to skip_run.';
