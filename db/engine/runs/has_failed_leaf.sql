-- A run fails when a task with nothing after it has failed. Teardowns count only if they ask to.
create or replace function millrace_engine.has_failed_leaf(run_key bigint, version_key integer) returns boolean
language plpgsql stable as $$
#variable_conflict use_variable
declare
  failed_key integer;
begin
  for failed_key in
    select distinct ti.task_key from task_instances ti
    where ti.run_key = run_key and ti.state in ('failed', 'upstream_failed')
  loop
    if (select t.decides_run from tasks t where t.version_key = version_key and t.task_key = failed_key)
      and not exists (
        select from edges e
        where e.version_key = version_key and e.upstream_key = failed_key and e.is_direct
          and (select t.decides_run from tasks t where t.version_key = version_key and t.task_key = e.downstream_key)
          and (select true from task_instances ti where ti.run_key = run_key and ti.task_key = e.downstream_key limit 1)
      )
    then
      return true;
    end if;
  end loop;
  return false;
end $$;
