-- Lets cleared task instances, and teardowns, go on once killed tries are gone. The caller holds the runs' locks.
create or replace function millrace_engine.restart_instances(run_keys bigint[]) returns void
language plpgsql as $$
declare
  run record;
begin
  for run in select r.run_key, r.dag_key, r.state from runs r where r.run_key = any (run_keys) loop
    update task_instances ti set state = 'none'
    where ti.run_key = run.run_key and ti.state = 'restarting'
      and (
        select true from attempts a
        where a.is_revoked and a.run_key = ti.run_key and a.task_key = ti.task_key and ti.map_index in (a.map_index, -1)
        limit 1
      ) is null;
    if found then
      perform recount(run.run_key);
    end if;
    perform advance_runs(array[run.run_key]) where run.state = 'running';
    -- A run that replaces this one waits for its tries too.
    insert into dag_requests (dag_key) values (run.dag_key);
  end loop;
end $$;
