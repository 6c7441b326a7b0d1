-- One batch, since a function can't commit. Locks only what it deletes.
create or replace function millrace.clean_history(
  before timestamptz, dag_ids text[] default null, dry_run boolean default false,
  kinds text[] default '{runs,asset_events,versions,processes}', batch_size integer default 10000
) returns table (kind text, total bigint, has_more boolean)
language plpgsql security definer set search_path = millrace_engine, pg_temp set jit = off as $$
declare
  dag_keys integer[] := array(select d.dag_key from dags d where dag_ids is null or d.dag_id = any (dag_ids));
  leaving bigint[] := '{}';
begin
  perform check_cleaning(before, dag_ids, kinds, batch_size);
  has_more := false;

  -- In this order, since runs hold on to events and versions.
  foreach kind in array '{runs,asset_events,versions,processes,audit_log}'::text[] loop
    continue when kind <> all (kinds);
    if has_more then
      total := 0;
    elsif kind = 'runs' and dry_run then
      leaving := array(select old_runs(dag_key, before, null) from unnest(dag_keys) dag_key);
      total := cardinality(leaving);
    elsif kind = 'runs' then
      select * into total, has_more from clean_runs(dag_keys, before, batch_size);
    elsif dry_run then
      total := cardinality(old_records(kind, dag_ids, before, leaving, null));
    else
      total := clean_records(kind, dag_ids, before, batch_size);
      has_more := total = batch_size;
    end if;
    return next;
  end loop;

  perform audit('clean_history', details => jsonb_build_object('before', before, 'dag_ids', dag_ids, 'kinds', kinds))
  where dry_run is not true;
end $$;

comment on function millrace.clean_history is
'Deletes a batch of history from before a moment, and returns how much of each kind. Commit and call it again while has_more. Runs go with their tasks, logs and XComs, except those that scheduling still needs. The kind audit_log is cleaned only when named. dry_run counts all that would go.';
