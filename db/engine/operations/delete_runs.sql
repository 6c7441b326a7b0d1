-- Removes runs that are not running, with all that belongs to them. Locks them in key order.
create or replace function millrace_engine.delete_runs(run_keys bigint[]) returns void
language plpgsql as $$
declare
  running text;
begin
  perform from runs r where r.run_key = any (run_keys) order by r.run_key for update;
  running := (select r.run_id from runs r where r.run_key = any (run_keys) and r.state = 'running' limit 1);
  if running is not null then
    raise object_in_use using
      message = format('The run %L is still running', running), hint = 'Stop it first, with millrace.cancel_run().';
  end if;

  perform request_dags(array(select distinct r.dag_key from runs r where r.run_key = any (run_keys)));
  -- An exchange deletes a run that overlaps, and must not wait for someone who is releasing a task of it.
  delete from holds where ctid = any (array(
    select h.ctid from runs r join holds h using (dag_key, run_id) where r.run_key = any (run_keys) for update of h skip locked
  ));
  delete from group_tries where run_key = any (run_keys);
  delete from group_reviews where run_key = any (run_keys);
  delete from waits where run_key = any (run_keys);
  delete from task_instances where run_key = any (run_keys);
  delete from past_tries where run_key = any (run_keys);
  delete from mapped_tasks where run_key = any (run_keys);
  delete from mapped_items where run_key = any (run_keys);
  delete from xcoms where run_key = any (run_keys);
  -- A scheduler removes these from the archive. Before the chunks, which settle_log_part() takes in that order.
  update log_parts set run_key = null where run_key = any (run_keys);
  delete from log_chunks where run_key = any (run_keys);
  delete from rendered_fields where run_key = any (run_keys);
  delete from triggered_runs where run_key = any (run_keys);
  delete from notes where run_key = any (run_keys);
  delete from callbacks where run_key = any (run_keys);
  delete from sla_misses where run_key = any (run_keys);
  delete from approval_requests where run_key = any (run_keys);
  delete from late_alarms where run_key = any (run_keys);
  delete from runs where run_key = any (run_keys);
end $$;
