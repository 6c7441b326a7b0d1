-- Authorizes and records a change to a backfill that is still open, and locks it. No worker needs this lock.
create or replace function millrace_engine.begin_backfill_change(action text, backfill_key integer) returns backfill_orders
language plpgsql as $$
#variable_conflict use_variable
declare
  backfill backfill_orders;
  dag_id text;
  state text;
begin
  perform require_caller();
  select d.dag_id into dag_id from backfill_orders b join dags d using (dag_key)
  where b.backfill_key = backfill_key and may_see_dag(d.dag_key);
  if not found then
    raise no_data_found using
      message = format('There is no backfill %s', coalesce(backfill_key::text, 'null')),
      hint = 'See millrace.backfills.';
  end if;
  perform authorize('operate_dags', dag_id);

  select * into backfill from backfill_orders b where b.backfill_key = backfill_key for no key update;
  select b.state into state from millrace.backfills b where b.backfill_id = backfill_key;
  if state not in ('planning', 'running', 'paused') then
    raise object_not_in_prerequisite_state using
      message = format('The backfill %s has ended: its state is %s', backfill_key, state),
      hint = 'Start another with millrace.backfill.';
  end if;
  perform audit(action, dag_id, details => jsonb_build_object('backfill_id', backfill_key));
  return backfill;
end $$;
