-- Locks the backfill, then its queued runs in order.
create or replace function millrace.cancel_backfill(backfill_id integer) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
declare
  backfill backfill_orders := begin_backfill_change('cancel_backfill', backfill_id);
  run record;
  unstarted bigint[] := '{}';
begin
  -- Not paused, so that one of its runs can be cleared later.
  update backfill_orders b set stage = 'cancelled', is_paused = false, stopped_at = current_moment()
  where b.backfill_key = backfill_id;

  for run in
    select r.run_key, r.run_type = 'backfill' and not exists (select from notes n where n.run_key = r.run_key) and not exists (
      select from task_instances t where t.run_key = r.run_key and t.try_number > 0
    ) as has_no_history
    from runs r
    where r.dag_key = backfill.dag_key and r.state = 'queued' and coalesce(r.backfill_key, 0) = backfill_id
    order by r.run_key for no key update of r
  loop
    if run.has_no_history then
      unstarted := unstarted || run.run_key;
    else
      perform fail_run(run.run_key, 'Its backfill was cancelled.');
    end if;
  end loop;

  -- Left as failed, these would make a later backfill or catch-up pass over their intervals.
  perform delete_runs(unstarted);
  update backfill_items i set action = null, run_key = null
  where i.backfill_key = backfill_id and i.run_key = any (unstarted);
end $$;

comment on function millrace.cancel_backfill is
  'Ends a backfill. Its running runs finish, runs that never started are removed, and queued reruns fail.';
