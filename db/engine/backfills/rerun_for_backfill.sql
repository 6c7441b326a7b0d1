-- Has an ended run go again on the DAG's latest version, counting against the backfill's limit.
-- The caller holds the run's lock.
create or replace function millrace_engine.rerun_for_backfill(backfill backfill_orders, run runs) returns void
language plpgsql as $$
declare
  latest integer := (select d.version_key from dags d where d.dag_key = backfill.dag_key);
  chosen integer[] := coalesce(backfill.task_keys, array(select t.task_key from tasks t where t.version_key = latest));
  targets instance[];
begin
  update runs r set backfill_key = backfill.backfill_key, conf = coalesce(backfill.conf, r.conf)
  where r.run_key = run.run_key;
  perform upgrade_run(run.run_key);
  -- An earlier backfill may have made the run with only some of its tasks.
  perform add_instances(run.run_key, latest, run.logical_date, array(
    select unnest(chosen) except select t.task_key from task_instances t where t.run_key = run.run_key
  ));
  targets := whole_clear(run.run_key, array(select (k, -1)::instance from unnest(chosen) k));
  perform renew_groups(run.run_key, targets);
  perform blank_instances(run.run_key, targets);
  perform resume_run(run.run_key);
  perform request_dags(array[backfill.dag_key]);
end $$;
