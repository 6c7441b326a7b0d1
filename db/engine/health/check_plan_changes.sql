-- Skips and moves of a run that the plan no longer has, as after a calendar's edit. Nothing says which run, if any,
-- has taken its place, so they can't follow it. A plan that is being made again may just not have got that far.
create or replace function millrace_engine.check_plan_changes() returns setof problem
language sql as $$
  select 'idle_plan_change', c.run_id,
    format('It was %s, but is no longer planned, and a run that takes its place starts as usual',
      concat(case when c.is_skipped then 'skipped' else 'moved' end, ' by ' || c.username, ' (' || c.reason || ')')),
    format('%s the run that takes its place, if any, and select millrace.restore_run(%L, %L)',
      case when c.is_skipped then 'Skip' else 'Move' end, d.dag_id, c.run_id),
    c.dag_key, false
  from plan_changes c join plans p using (dag_key) join dags d using (dag_key)
  where not (c.is_done or c.is_passed or d.is_removed)
    and (p.is_complete or exists (select from planned_runs n where n.dag_key = c.dag_key and n.logical_date > c.logical_date))
    and not exists (
      select from planned_runs n
      where n.dag_key = c.dag_key and c.logical_date between n.logical_date and coalesce(n.last_logical_date, n.logical_date)
    )
$$;
