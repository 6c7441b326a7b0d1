-- Gives a backfill's next intervals their runs, as far as it has room.
-- Locks the backfill, its DAG's plan and then runs. It waits for none of them, and tries again later instead.
create or replace function millrace_engine.feed_backfill(backfill_key integer) returns void
language plpgsql set search_path = millrace_engine, pg_temp set jit = off set enable_seqscan = off as $$
#variable_conflict use_variable
declare
  batch constant integer := 500;
  payload json := json_build_object('backfillKey', backfill_key);
  backfill backfill_orders := (select b from backfill_orders b where b.backfill_key = backfill_key);
  room bigint;
  item backfill_items;
  action backfill_action;
begin
  if not (try_lock_backfill(backfill_key) and try_lock_plan(backfill.dag_key)) then
    perform try_job_again('feed_backfill', payload);
    return;
  end if;
  select b.* into backfill from backfill_orders b join dags d on d.dag_key = b.dag_key
  where b.backfill_key = backfill_key and b.stage = 'feeding' and not (b.is_paused or d.is_paused or d.is_removed);
  if not found then
    return;
  end if;

  room := backfill.max_active_runs::bigint + backfill_lead(backfill) - live_backfill_runs(backfill);
  begin
    for item in
      select * from backfill_items i where i.backfill_key = backfill_key and i.action is null
      order by i.position limit batch
    loop
      exit when room <= 0;
      action := feed_backfill_item(backfill, item);
      exit when action is null;
      room := room - (action in ('create', 'rerun'))::integer;
    end loop;
  exception when data_exception or plpgsql_error then
    -- A later version's params may refuse the conf.
    update backfill_orders b set stage = 'failed', error = sqlerrm, stopped_at = current_moment()
    where b.backfill_key = backfill_key;
    return;
  end;

  if not exists (select from backfill_items i where i.backfill_key = backfill_key and i.action is null) then
    update backfill_orders b set stage = 'fed', stopped_at = current_moment() where b.backfill_key = backfill_key;
  elsif room > 0 and action is null then
    perform try_job_again('feed_backfill', payload);
  elsif room > 0 then
    perform add_jobs(array[('feed_backfill', payload, null)::job]);
  end if;
end $$;
