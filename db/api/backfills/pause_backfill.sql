create or replace function millrace.pause_backfill(backfill_id integer) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform begin_backfill_change('pause_backfill', backfill_id);
  update backfill_orders b set is_paused = true where b.backfill_key = backfill_id;
end $$;

comment on function millrace.pause_backfill is 'Keeps a backfill from starting more runs. Those that are running go on.';
