-- Applies a DAG's overlap policy to its new runs, in the order of their making. Returns false if it should be tried again.
-- The caller holds the DAG's try-lock. Skips runs that are locked.
create or replace function millrace_engine.apply_overlap(dag dags) returns boolean
language plpgsql as $$
declare
  batch_size constant integer := 200;
  newcomer runs;
  surplus bigint[];
  -- The keys that have a newcomer waiting. It would replace any later one that got past it.
  stalled text[] := '{}';
  seen integer := 0;
  is_done boolean := true;
begin
  for newcomer in
    select * from (
      select * from runs r where r.dag_key = dag.dag_key and r.state = 'queued' and coalesce(r.backfill_key, 0) = 0 and r.gate = 'overlap'
      order by r.logical_date, r.run_key limit batch_size
    ) batch order by batch.run_key
  loop
    seen := seen + 1;
    continue when dag.overlap = 'replace' and array_position(stalled, newcomer.concurrency_key) is not null;
    -- The rivals that leave it no place: all but the newest few.
    surplus := array(
      select r.run_key from rivals_of(newcomer) r where dag.overlap <> 'queue' order by r.run_key desc
      offset coalesce(case when newcomer.concurrency_key is not null then dag.max_runs_per_key end, dag.max_active_runs) - 1
    );
    if dag.overlap = 'replace' then
      -- No other run would get their asset events.
      surplus := array(select r.run_key from runs r where r.run_key = any (surplus) and r.run_type <> 'asset_triggered');
    end if;
    if lock_runs(newcomer.run_key || case when dag.overlap = 'replace' then surplus end, false) <> '{}' then
      is_done := false;
      stalled := array_append(stalled, newcomer.concurrency_key);
      continue;
    end if;
    continue when (select r.state from runs r where r.run_key = newcomer.run_key) is distinct from 'queued';

    if dag.overlap = 'skip' and surplus <> '{}' then
      perform skip_overlapping(newcomer, (select r.run_id from runs r where r.run_key = surplus[cardinality(surplus)]));
      continue;
    end if;
    perform fail_run(r.run_key, format('The run was replaced by %L', newcomer.run_id))
    from runs r where r.run_key = any (surplus) and r.end_date is null;
    if dag.overlap <> 'replace' or dying_rival(newcomer) is null then
      update runs r set gate = 'open' where r.run_key = newcomer.run_key;
    else
      stalled := array_append(stalled, newcomer.concurrency_key);
    end if;
  end loop;
  return is_done and seen < batch_size;
end $$;
