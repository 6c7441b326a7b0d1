-- When a run that is yet to be made will start, whether or not its DAG is paused. No row if none has the id.
create or replace function millrace_engine.upcoming_run(dag_key integer, run_id text)
returns table (run_at timestamptz, is_skipped boolean)
language sql stable set search_path = millrace_engine, pg_temp as $$
  select c.run_at, c.is_skipped from changed_runs c
  where c.dag_key = upcoming_run.dag_key and c.run_id = upcoming_run.run_id
  union all
  select u.run_at, false
  from planned_run_of(upcoming_run.dag_key, upcoming_run.run_id) n join as_planned_runs u using (dag_key, logical_date)
$$;
