-- Decides tasks again whose holds have changed. Returns false if one's run was locked.
-- The caller holds the DAG's try-lock, so no run is being admitted unseen. Skips runs that are locked.
create or replace function millrace_engine.apply_hold_changes(dag_key integer) returns boolean
language plpgsql as $$
#variable_conflict use_variable
declare
  change record;
  is_done boolean := true;
begin
  for change in
    with taken as (delete from hold_changes c where c.dag_key = dag_key returning c.task_key, c.run_id)
    select distinct t.task_key, r.run_key, r.run_id from taken t
    cross join lateral (
      select r.run_key, r.run_id from runs r where t.run_id is null and r.dag_key = dag_key and r.state = 'running'
      union all
      select r.run_key, r.run_id from runs r where r.dag_key = dag_key and r.run_id = t.run_id
    ) r
  loop
    if lock_runs(array[change.run_key], false) = '{}' then
      perform decide_again(change.run_key, change.task_key);
    else
      insert into hold_changes values (dag_key, change.task_key, change.run_id);
      is_done := false;
    end if;
  end loop;
  return is_done;
end $$;
