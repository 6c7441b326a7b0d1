-- The runs that a new one overlaps: those of its DAG, or of its key, that are going or are queued before it.
create or replace function millrace_engine.rivals_of(run runs) returns setof runs
language sql stable as $$
  select r.* from (
    select * from runs r where run.concurrency_key is null and r.dag_key = run.dag_key and r.state in ('queued', 'running')
      and coalesce(r.backfill_key, 0) = 0 and r.gate in ('open', 'key')
    union all
    select * from runs r where r.dag_key = run.dag_key and r.concurrency_key = run.concurrency_key
      and r.state in ('queued', 'running') and r.gate in ('open', 'key') and r.backfill_key is null
  ) r
  where r.error is null
$$;
