-- Stores a backfill's intervals, [{start, end}] in epoch ms, or why they could not be listed. Locks the backfill.
create or replace function millrace_engine.store_backfill(backfill_key integer, intervals json, error text)
returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  backfill backfill_orders;
begin
  if not try_lock_backfill(backfill_key) then
    perform try_job_again('plan_backfill', json_build_object('backfillKey', backfill_key));
    return;
  end if;
  update backfill_orders b set
    stage = case
      when error is not null then 'failed' when b.is_dry_run then 'dry_run' else 'feeding'
    end::backfill_stage,
    error = error,
    stopped_at = case when error is not null or b.is_dry_run then current_moment() end
  where b.backfill_key = backfill_key and b.stage = 'planning'
  returning * into backfill;
  if not found then
    return;
  end if;

  insert into backfill_items (backfill_key, position, logical_date, interval_end, action, run_key)
  select backfill_key, row_number() over (order by case when backfill.runs_backwards then -i.start else i.start end),
    from_epoch_ms(i.start), from_epoch_ms(i."end"),
    case when backfill.is_dry_run then backfill_action_for(backfill.reprocess, r.state) end, r.run_key
  from json_to_recordset(intervals) i (start bigint, "end" bigint)
  left join runs r on backfill.is_dry_run and r.dag_key = backfill.dag_key
    and r.logical_date = from_epoch_ms(i.start) and r.run_type in ('scheduled', 'backfill');

  if backfill.stage = 'feeding' then
    perform add_jobs(array[('feed_backfill', json_build_object('backfillKey', backfill_key), null)::job]);
  end if;
end $$;
