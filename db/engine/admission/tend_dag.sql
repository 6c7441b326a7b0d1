-- Does what a change in a DAG's runs or settings may have made possible. Returns false if it should be tried again.
-- Takes the DAG's try-lock, so one transaction at a time counts its active runs. Waits for no lock.
create or replace function millrace_engine.tend_dag(dag_key integer) returns boolean
language plpgsql as $$
#variable_conflict use_variable
declare
  found_dag record;
  dag dags;
  backfill record;
  is_done boolean;
begin
  if not pg_try_advisory_xact_lock(lock_id('dag'), dag_key) then
    return false;
  end if;
  select d as dag,
    exists (select from hold_changes c where c.dag_key = dag_key) as has_hold_changes,
    exists (select from freed_keys f where f.dag_key = dag_key) as has_freed_keys,
    exists (
      select from runs r where r.dag_key = dag_key and r.state = 'queued' and coalesce(r.backfill_key, 0) = 0 and r.gate = 'overlap'
    ) as has_newcomers
  into found_dag from dags d where d.dag_key = dag_key;
  dag := found_dag.dag;
  if not found then
    delete from hold_changes c where c.dag_key = dag_key;
    delete from freed_keys f where f.dag_key = dag_key;
    return true;
  elsif dag.is_paused then
    return true;
  end if;

  is_done := unpark_dag(dag_key);
  is_done := (not found_dag.has_hold_changes or apply_hold_changes(dag_key)) and is_done;
  is_done := release_from_past(dag_key) and is_done;
  is_done := (not found_dag.has_newcomers or apply_overlap(dag)) and is_done;
  is_done := (not found_dag.has_freed_keys or reopen_keys(dag)) and is_done;
  is_done := admit_runs(dag_key, 0, dag.max_active_runs, dag.max_runs_per_key, before_admission(dag_key)) and is_done;
  for backfill in select * from backfill_room(dag_key) loop
    is_done := admit_runs(dag_key, backfill.backfill_key, backfill.max_active_runs, dag.max_runs_per_key, null) and is_done;
  end loop;
  return (dag.max_runs_per_key is null or not make_way(dag_key, null)) and is_done;
end $$;
