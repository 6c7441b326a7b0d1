-- Marks as failing the innermost of a failed task's groups that has a retry left, and says whether there is one.
-- The caller holds the run's lock.
create or replace function millrace_engine.fail_group(failed transition, group_ids text[]) returns boolean
language plpgsql as $$
declare
  candidate text;
  policy record;
begin
  if (select r.error from runs r where r.run_key = failed.run_key) is not null then
    return false;
  end if;
  foreach candidate in array group_ids loop
    policy := group_policy(failed.version_key, candidate);
    insert into group_tries as g (run_key, group_id, map_index, is_failing)
    values (failed.run_key, candidate, case when policy.is_per_item then failed.map_index else -1 end, true)
    on conflict (run_key, group_id, map_index) do update set is_failing = true where g.retries_made < policy.retries;
    if found then
      update runs r set has_failing_group = true where r.run_key = failed.run_key and not r.has_failing_group;
      return true;
    end if;
  end loop;
  return false;
end $$;
