-- Makes one run of all the events that wait for a DAG, once they meet its condition and the run could start.
-- The caller holds the DAG's try-lock, and only its holder deletes deliveries, so this waits for nobody.
create or replace function millrace_engine.consume_asset_events(dag_key integer) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  now_at timestamptz := current_moment();
  dag record;
  batch record;
  new_key bigint;
begin
  select d.is_paused or d.is_removed as is_stopped, d.max_active_runs, v.schedule -> 'assets' as condition into dag
  from dags d join dag_versions v on v.version_key = d.version_key
  where d.dag_key = dag_key;
  if not found or dag.condition is null then
    delete from asset_deliveries e where e.dag_key = dag_key;
    return;
  end if;
  if dag.is_stopped or not is_condition_met(dag_key, dag.condition) or exists (
    select from runs r
    where r.dag_key = dag_key and r.state in ('queued', 'running') and coalesce(r.backfill_key, 0) = 0
    offset dag.max_active_runs - 1
  ) then
    return;
  end if;

  with taken as (delete from asset_deliveries e where e.dag_key = dag_key returning e.event_key)
  select array_agg(u.event_key) as event_keys,
    min(coalesce(u.interval_start, u.emitted_at)) as interval_start,
    max(coalesce(u.interval_end, u.emitted_at)) as interval_end
  into batch
  from taken t join asset_updates u on u.event_key = t.event_key
  where u.uri in (select asset_uris(dag.condition));

  new_key := create_run(
    dag_key, 'asset_triggered', run_id_for('asset_triggered', now_at), date_trunc('milliseconds', now_at),
    batch.interval_start, batch.interval_end, '{}'
  );
  insert into consumed_events select new_key, unnest(batch.event_keys);
end $$;
