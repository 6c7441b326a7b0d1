-- Starts over each failing group of a run that has no task under way and no teardown to come.
-- Returns whether there was one, and the caller then resumes the run. It holds the run's lock.
create or replace function millrace_engine.restart_groups(run_key bigint) returns boolean
language plpgsql as $$
#variable_conflict use_variable
declare
  version_key integer := (select r.version_key from runs r where r.run_key = run_key);
  failing record;
  members record;
  targets instance[] := '{}';
  has_changed boolean := false;
  due timestamptz;
begin
  if put_off_review(run_key) then
    return false;
  end if;
  for failing in
    select g.*, m.task_keys, m.inner_ids, (group_policy(version_key, m.group_id)).retry_delay
    from (
      select f.group_id, array_agg(distinct t.task_key) as task_keys, array_agg(distinct inner_id) as inner_ids
      from (select distinct g.group_id from group_tries g where g.run_key = run_key and g.is_failing) f
      left join tasks t on t.version_key = version_key and f.group_id = any (t.retry_groups)
      left join unnest(t.retry_groups[:array_position(t.retry_groups, f.group_id) - 1]) inner_id on true
      group by 1
    ) m
    join group_tries g on g.run_key = run_key and g.group_id = m.group_id and g.is_failing
    -- Inner groups first, since an outer one's retry gives them theirs back.
    order by cardinality(array_remove(m.inner_ids, null))
  loop
    select array_agg((ti.task_key, ti.map_index)::instance) as instances, bool_or(ti.state = 'failed') as has_failed,
      bool_or(ti.state <> 'none' and state_bit(ti.state) = 0) as is_under_way
    into members
    from rows_of(run_key, existing_instances(run_key, array(select (k, failing.map_index)::instance from unnest(failing.task_keys) k))) ti;
    continue when members.is_under_way or (members.has_failed and owes_teardown(run_key, version_key, members.instances));

    -- Someone may have cleared or marked the failure meanwhile.
    has_changed := true;
    due := case when members.has_failed and failing.retry_delay > '0' then current_moment() + failing.retry_delay end;
    update group_tries g set is_failing = false, due_at = due, retries_made = g.retries_made + (members.has_failed is true)::integer
    where (g.run_key, g.group_id, g.map_index) = (run_key, failing.group_id, failing.map_index);
    continue when members.has_failed is not true;

    targets := targets || members.instances;
    delete from group_tries g
    where g.run_key = run_key and g.group_id = any (failing.inner_ids) and failing.map_index in (g.map_index, -1);
    perform add_jobs(array[('wake_tasks', json_build_object('runKey', run_key), due)::job]) where due is not null;
  end loop;

  if has_changed then
    update runs r set has_failing_group = exists (select from group_tries g where g.run_key = run_key and g.is_failing)
    where r.run_key = run_key;
    perform blank_instances(run_key, with_stale_items(run_key, targets)) where targets <> '{}' and seize_run(run_key);
  end if;
  return has_changed;
end $$;
