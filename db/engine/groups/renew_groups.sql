-- Gives the groups of cleared task instances their retries back, and ends their delays. The caller has seized the run.
create or replace function millrace_engine.renew_groups(run_key bigint, cleared instance[]) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  version_key integer := (select r.version_key from runs r where r.run_key = run_key);
begin
  update group_tries g set retries_made = 0, due_at = null
  where g.run_key = run_key and exists (
    select from unnest(cleared) i
    where (g.map_index in (i.map_index, -1) or i.map_index = -1)
      and (select g.group_id = any (t.retry_groups) from tasks t where t.version_key = version_key and t.task_key = i.task_key)
  );
end $$;
