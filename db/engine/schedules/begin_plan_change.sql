-- Gives an upcoming run's change, which is blank if it has none yet, and has a scheduler look once that is committed.
-- Locks the planned run and then its change: nothing that the DAG's earlier runs need.
-- An idle change is one whose run the schedule doesn't have at present.
create or replace function millrace_engine.begin_plan_change(dag_id text, run_id text, may_be_idle boolean default false)
returns plan_changes
language plpgsql as $$
#variable_conflict use_variable
declare
  dag_key integer := runnable_dag_key('operate_dags', dag_id);
  planned planned_runs := planned_run_of(dag_key, run_id);
  change plan_changes;
begin
  select * into planned from planned_runs n
  where n.dag_key = dag_key and n.logical_date = planned.logical_date for update;
  select * into change from plan_changes c where c.dag_key = dag_key and c.run_id = run_id for update;
  if change.is_done or (planned.dag_key is null and (change.is_passed or (may_be_idle and not change.is_done)) is not true)
    or exists (select from runs r where r.dag_key = dag_key and r.run_id = run_id)
  then
    perform refuse_plan_change(dag_key, dag_id, run_id);
  end if;

  change.dag_key := dag_key;
  change.run_id := run_id;
  change.logical_date := coalesce(planned.logical_date, change.logical_date);
  change.interval_end := coalesce(planned.interval_end, change.interval_end);
  change.original_run_at := coalesce(planned.run_at, change.original_run_at);
  perform add_jobs(array[('review_plan', json_build_object('dagKey', dag_key), null)::job]);
  return change;
end $$;
