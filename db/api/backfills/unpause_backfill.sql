create or replace function millrace.unpause_backfill(backfill_id integer) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
declare
  backfill backfill_orders := begin_backfill_change('unpause_backfill', backfill_id);
begin
  update backfill_orders b set is_paused = false where b.backfill_key = backfill_id;
  perform request_dags(array[backfill.dag_key]);
end $$;

comment on function millrace.unpause_backfill is 'Lets a paused backfill go on.';
