-- Puts the oldest gated runs of each freed key back in admission's way. Returns false if one was locked.
-- The caller holds the DAG's try-lock; this waits for no lock.
create or replace function millrace_engine.reopen_keys(dag dags) returns boolean
language plpgsql as $$
declare
  -- Each backfill is admitted apart, and may be paused.
  lines integer[] := array(select b.backfill_key from backfill_orders b where b.dag_key = dag.dag_key) || 0;
  freed text;
  next_runs bigint[];
  busy bigint[];
  is_done boolean := true;
begin
  for freed in
    with taken as (delete from freed_keys f where f.dag_key = dag.dag_key returning f.concurrency_key) select distinct * from taken
  loop
    next_runs := case
      when freed is null then array(select r.run_key from runs r where r.dag_key = dag.dag_key and r.state = 'queued' and r.gate = 'key')
      else array(
        select g.run_key from unnest(lines) line cross join lateral (
          select g.run_key from runs_with_key(dag.dag_key, freed, 'queued', 'key') g where coalesce(g.backfill_key, 0) = line
          order by g.logical_date, g.run_key limit dag.max_runs_per_key
        ) g
      ) end;
    continue when next_runs = '{}';

    busy := lock_runs(next_runs, false);
    update runs r set gate = 'open' where r.run_key = any (next_runs) and r.run_key <> all (busy);
    if busy <> '{}' then
      insert into freed_keys values (dag.dag_key, freed);
      is_done := false;
    end if;
  end loop;
  return is_done;
end $$;
