-- Makes, reruns or leaves the run of one interval, and says which. Null means that the run is locked.
-- The caller holds the locks of the backfill and of its DAG's plan.
create or replace function millrace_engine.feed_backfill_item(backfill backfill_orders, item backfill_items)
returns backfill_action
language plpgsql as $$
#variable_conflict use_variable
declare
  run runs;
  action backfill_action;
begin
  select * into run from runs r
  where r.dag_key = backfill.dag_key and r.logical_date = item.logical_date and r.run_type in ('scheduled', 'backfill');
  action := backfill_action_for(backfill.reprocess, run.state);

  if action = 'create' then
    run.run_key := create_run(
      backfill.dag_key, 'backfill', run_id_for('backfill', item.logical_date), item.logical_date,
      item.logical_date, item.interval_end, coalesce(backfill.conf, '{}'), backfill.backfill_key, backfill.task_keys
    );
    if run.run_key is null then
      action := 'already_exists';
    end if;
  elsif action = 'rerun' then
    perform from runs r where r.run_key = run.run_key and r.state = run.state for no key update skip locked;
    if not found then
      return null;
    end if;
    perform rerun_for_backfill(backfill, run);
  end if;

  update backfill_items i set action = action, run_key = run.run_key
  where i.backfill_key = item.backfill_key and i.position = item.position;
  return action;
end $$;
