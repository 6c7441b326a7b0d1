-- Those of these queued runs, oldest first, whose keys have room. The others, and all that are queued behind them with
-- the same key, are gated, so admission doesn't meet them again. The caller holds the DAG's try-lock; this waits for no lock.
create or replace function millrace_engine.within_key_limit(run_keys bigint[], max_per_key integer) returns bigint[]
language plpgsql as $$
declare
  run record;
  allowed bigint[] := '{}';
begin
  for run in
    select r.*, row_number() over (partition by r.concurrency_key order by r.logical_date, r.run_key) as place,
      (select count(*) from runs_with_key(r.dag_key, r.concurrency_key, 'running', 'open')) as running,
      -- Its key has come free a moment ago, and the older run goes first.
      exists (
        select from runs_with_key(r.dag_key, r.concurrency_key, 'queued', 'key') g
        where coalesce(g.backfill_key, 0) = r.backfill_key and (g.logical_date, g.run_key) < (r.logical_date, r.run_key)
      ) as is_behind
    from (
      select r.dag_key, r.run_key, r.logical_date, r.concurrency_key, coalesce(r.backfill_key, 0) as backfill_key
      from runs r where r.run_key = any (run_keys) offset 0
    ) r
    order by r.logical_date, r.run_key
  loop
    if run.concurrency_key is null or (run.running + run.place <= max_per_key and not run.is_behind) then
      allowed := array_append(allowed, run.run_key);
      continue;
    end if;
    update runs r set gate = 'key' where r.run_key = any (array(
      select o.run_key from runs o
      where o.dag_key = run.dag_key and o.concurrency_key = run.concurrency_key and o.state = 'queued' and o.gate = 'open'
        and coalesce(o.backfill_key, 0) = run.backfill_key and (o.logical_date, o.run_key) >= (run.logical_date, run.run_key)
      order by o.logical_date, o.run_key limit 500 for no key update skip locked
    ));
  end loop;
  return allowed;
end $$;
