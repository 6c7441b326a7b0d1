-- Deletes what only told of runs that are gone: ended backfills, passed-over intervals and all but a DAG's last mark.
create or replace function millrace_engine.clean_run_records(dag_keys integer[], before timestamptz) returns void
language sql as $$
  delete from backfill_orders where backfill_key in (
    select b.backfill_key from backfill_orders b
    where b.dag_key = any (dag_keys) and b.stopped_at < before
      and not exists (select from backfill_items i join runs r using (run_key) where i.backfill_key = b.backfill_key)
    for update skip locked
  );
  delete from passed_over_runs where ctid = any (array(
    select m.ctid from passed_over_runs m where m.dag_key = any (dag_keys) and m.passed_at < before for update skip locked
  ));
  delete from cleaned_intervals where ctid = any (array(
    select c.ctid from cleaned_intervals c
    where c.until < (select max(l.until) from cleaned_intervals l where l.dag_key = c.dag_key) for update skip locked
  ));
$$;
