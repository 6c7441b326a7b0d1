-- The id of a run of the same DAG and key whose tasks are still being killed. A run that replaces it waits for that.
create or replace function millrace_engine.dying_rival(run runs) returns text
language sql stable as $$
  select r.run_id from attempts a cross join lateral (select * from runs r where r.run_key = a.run_key offset 0) r
  where a.is_revoked and r.dag_key = run.dag_key and r.concurrency_key is not distinct from run.concurrency_key
    and r.error is not null
  limit 1
$$;
