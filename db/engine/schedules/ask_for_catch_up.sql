-- Asks a scheduler for more runs of a DAG that is behind. Takes no lock.
create or replace function millrace_engine.ask_for_catch_up(dag_key integer) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  now_at timestamptz := current_moment();
  plan plans := (select p from plans p where p.dag_key = dag_key);
  oldest planned_runs := (
    select n from planned_runs n where n.dag_key = dag_key order by n.logical_date limit 1
  );
begin
  -- In batches, rather than a job for each run that ends.
  if oldest.run_at <= now_at and coalesce(plan.fire_at > now_at + '1 second', true) and catch_up_room(dag_key) >= 32 then
    perform add_jobs(array[('catch_up', json_build_object('dagKey', dag_key), null)::job]);
  end if;
end $$;
