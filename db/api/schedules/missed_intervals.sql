create or replace view millrace.missed_intervals as
select
  d.dag_id,
  m.logical_date,
  m.last_logical_date,
  m.logical_date as data_interval_start,
  m.interval_end as data_interval_end,
  m.reason::text as reason,
  m.passed_at
from millrace_engine.passed_over_runs m
join millrace_engine.dags d on d.dag_key = m.dag_key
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
  'Intervals that were passed over and haven''t been backfilled, and why: new, paused, rescheduled or outage. A long stretch is one row, from logical_date to last_logical_date.';
comment on column millrace.missed_intervals.passed_at is 'When a scheduler passed over it.';
