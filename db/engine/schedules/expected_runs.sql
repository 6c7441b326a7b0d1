-- The unchanged runs of active DAGs that will be made if a scheduler looks now.
create or replace view millrace_engine.expected_runs as
select n.dag_key, n.logical_date, n.interval_end, n.run_at,
  -- The call is slow for a list of every DAG's runs, and only a changed timetable needs it.
  -- The other spells out run_id_for(), whose body members could not run.
  case when p.covered_until >= n.logical_date then millrace_engine.planned_run_id(p, n.planned)
    else 'scheduled__' || millrace_engine.iso_time(n.logical_date) end as run_id
from millrace_engine.as_planned_runs n
join millrace_engine.plans p on p.dag_key = n.dag_key
where p.is_active and not millrace_engine.is_passed_over(p, n.planned, case when n.run_at <= millrace_engine.current_moment() then (
  select l.run_at from millrace_engine.as_planned_runs l
  where l.dag_key = n.dag_key and l.logical_date > n.logical_date order by l.logical_date limit 1
) end, millrace_engine.current_moment());
