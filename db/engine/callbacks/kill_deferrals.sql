-- Ends the deferrals of those task instances whose operator has an onKill, and queues it. One that has been woken
-- counts too, even if it is claimed, since its code may not have begun. The caller holds the run's lock.
create or replace function millrace_engine.kill_deferrals(run_key bigint, targets instance[]) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  version_key integer := (select r.version_key from runs r where r.run_key = run_key);
  killable integer[] := array(select t.task_key from tasks t where t.version_key = version_key and 'kill' = any (t.callbacks));
  killed task_instances;
begin
  if killable = '{}' then
    return;
  end if;
  for killed in
    select * from rows_of(run_key, array(select i from unnest(targets) i where i.task_key = any (killable))) ti
    where ti.resume is not null
  loop
    perform queue_kill(
      (run_key, version_key, killed.task_key, killed.map_index, killed.state),
      killed.try_number, killed.resume -> 'state', killed.first_start_date
    );
    update task_instances ti set resume = null
    where (ti.run_key, ti.task_key, ti.map_index) = (run_key, killed.task_key, killed.map_index);
  end loop;
end $$;
