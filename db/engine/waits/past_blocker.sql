-- The earlier run that holds a task back under dependsOnPast or waitForDownstream, or null.
-- As in Airflow, a DAG that catches up looks past manual runs, and a backfill's first run looks at none.
create or replace function millrace_engine.past_blocker(run runs, task_key integer) returns bigint
language plpgsql stable as $$
#variable_conflict use_variable
declare
  catches_up boolean := (select v.schedule -> 'catchup' = 'true' from dag_versions v where v.version_key = run.version_key);
  previous runs;
  needed integer[] := array[task_key];
begin
  select * into previous from runs r
  where r.dag_key = run.dag_key and (r.logical_date, r.run_key) < (run.logical_date, run.run_key)
    and (r.run_type <> 'manual' or catches_up is not true)
  order by r.logical_date desc, r.run_key desc limit 1;
  if not found or (run.backfill_key is not null and not exists (
    select from runs r
    where r.dag_key = run.dag_key and r.logical_date < run.logical_date and r.backfill_key = run.backfill_key
  )) then
    return null;
  end if;

  if (select t.wait_for_downstream from tasks t where t.version_key = run.version_key and t.task_key = task_key) then
    needed := needed || array(
      select e.downstream_key from edges e where e.version_key = run.version_key and e.upstream_key = task_key and e.is_direct
    );
  end if;
  return (
    select ti.run_key from task_instances ti
    where ti.run_key = previous.run_key and ti.task_key = any (needed) and ti.map_index = -1
      and ti.state not in ('success', 'skipped')
    union all
    select m.run_key from mapped_tasks m
    where m.run_key = previous.run_key and m.task_key = any (needed)
      and (m.unfinished > 0 or m.states & (state_bit('failed') | state_bit('upstream_failed')) > 0)
    limit 1
  );
end $$;
