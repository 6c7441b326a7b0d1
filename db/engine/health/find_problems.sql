-- Runs every check as the owner, and keeps back what is about a DAG that the caller can't see.
create or replace function millrace_engine.find_problems()
returns table (problem text, subject text, detail text, remedy text, dag_id text, stops_work boolean)
language sql stable rows 10 security definer set search_path = millrace_engine, pg_temp set jit = off as $$
  select p.problem, p.subject, p.detail, p.remedy, d.dag_id, p.stops_work
  from (
    select * from check_processes()
    union all select * from check_pools()
    union all select * from check_queues()
    union all select * from check_admission()
    union all select * from check_schedule_lag()
    union all select * from check_schedule_errors()
    union all select * from check_calendars()
    union all select * from check_import_errors()
    union all select * from check_missed_intervals()
    union all select * from check_transactions()
    union all select * from check_bloat()
    union all select * from check_jobs()
    union all select * from check_callbacks()
    union all select * from check_approvals()
    union all select * from check_holds()
    union all select * from check_plan_changes()
    union all select * from check_logs()
    union all select * from check_log_archive()
  ) p
  left join dags d using (dag_key)
  where (select may('read_system'))
    -- As may_see_dag(), which would work out the caller's DAGs again for each row.
    and (p.dag_key is null or (select may('read_dags')) or p.dag_key in (select granted_keys('dag')))
  order by p.stops_work desc, p.problem, p.subject
$$;
