-- The skipped and moved runs whose time is yet to be acted on. A change lies idle while the schedule has no such run.
create or replace view millrace_engine.changed_runs as
select
  c.dag_key, c.logical_date, c.run_id, c.is_skipped, c.is_passed, c.username, c.reason,
  coalesce(n.interval_end, c.interval_end) as interval_end,
  coalesce(c.moved_to, n.run_at, c.original_run_at) as run_at,
  coalesce(n.run_at, c.original_run_at) as original_run_at
from millrace_engine.plan_changes c
left join millrace_engine.planned_runs n
  on n.dag_key = c.dag_key and n.logical_date = c.logical_date and n.last_logical_date is null
where not c.is_done and (c.is_passed or n.dag_key is not null);
