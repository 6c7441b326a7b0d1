-- Does what a change in a DAG's runs or settings may have made possible. Returns false if it should be tried again.
-- Takes the DAG's try-lock, so one transaction at a time counts its active runs. Waits for no lock.
create or replace function millrace_engine.tend_dag(dag_key integer) returns boolean
language plpgsql as $$
#variable_conflict use_variable
declare
  dag record;
  backfill record;
  is_done boolean;
begin
  if not pg_try_advisory_xact_lock(lock_id('dag'), dag_key) then
    return false;
  end if;
  select d.is_paused, d.max_active_runs into dag from dags d where d.dag_key = dag_key;
  if not found or dag.is_paused then
    return true;
  end if;

  is_done := unpark_dag(dag_key);
  is_done := release_from_past(dag_key) and is_done;
  is_done := admit_runs(dag_key, 0, dag.max_active_runs, before_admission(dag_key)) and is_done;
  for backfill in select * from backfill_room(dag_key) loop
    is_done := admit_runs(dag_key, backfill.backfill_key, backfill.max_active_runs, null) and is_done;
  end loop;
  return is_done;
end $$;
