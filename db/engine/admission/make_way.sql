-- Puts one running run back in the queue if it waits only for an earlier run, and an earlier run needs its place:
-- among the runs of a backfill (0 for none), or among those of its key (null). Returns whether there is such a run.
-- The caller holds the DAG's try-lock; this waits for no lock.
create or replace function millrace_engine.make_way(dag_key integer, backfill_key integer) returns boolean
language plpgsql as $$
#variable_conflict use_variable
declare
  candidate bigint;
begin
  for candidate in
    select r.run_key from runs r
    where r.run_key = any (array(select distinct w.run_key from waits w where w.kind = 'past' and w.dag_key = dag_key))
      and r.state = 'running' and case
        when backfill_key is null then exists (
          select from runs_with_key(dag_key, r.concurrency_key, 'queued', 'key') q
          where (q.logical_date, q.run_key) < (r.logical_date, r.run_key)
        )
        else coalesce(r.backfill_key, 0) = backfill_key and (r.logical_date, r.run_key) > (
          select q.logical_date, q.run_key from runs q
          where q.dag_key = dag_key and q.state = 'queued' and coalesce(q.backfill_key, 0) = backfill_key and q.gate = 'open'
          order by 1, 2 limit 1
        ) end
    order by r.logical_date desc, r.run_key desc
  loop
    if lock_runs(array[candidate], false) <> '{}' then
      return true;
    end if;
    update runs r set state = 'queued'
    where r.run_key = candidate and r.state = 'running' and not exists (
      select from task_instances ti where ti.run_key = candidate and ti.state <> 'none' and state_bit(ti.state) = 0
    );
    if found then
      return true;
    end if;
  end loop;
  return false;
end $$;
