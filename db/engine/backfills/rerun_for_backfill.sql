-- Clears an ended run, which from now on counts against the backfill's limit. The caller holds the run's lock.
create or replace function millrace_engine.rerun_for_backfill(backfill backfill_orders, run runs) returns void
language plpgsql as $$
begin
  update runs r set backfill_key = backfill.backfill_key, conf = coalesce(backfill.conf, r.conf)
  where r.run_key = run.run_key;
  perform clear_instances(run.run_key, array(
    select (t.task_key, t.map_index)::instance from task_instances t
    where t.run_key = run.run_key and (backfill.task_keys is null or t.task_key = any (backfill.task_keys))
  ));
  perform request_dags(array[backfill.dag_key]);
end $$;
