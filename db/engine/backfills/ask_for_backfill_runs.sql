-- Asks a scheduler to feed the DAG's backfills that are running low. Takes no lock.
create or replace function millrace_engine.ask_for_backfill_runs(dag_key integer) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  perform add_jobs(array(
    select ('feed_backfill', json_build_object('backfillKey', b.backfill_key), null)::job
    from backfill_orders b
    where b.dag_key = dag_key and b.stage = 'feeding' and not b.is_paused
      and live_backfill_runs(b) - backfill_lead(b) / 2 < b.max_active_runs
  ));
end $$;
