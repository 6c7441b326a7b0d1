-- The expanded scopes that a clear of these instances must expand afresh: those cleared whole, and those whose list
-- will be made again while they still have work to do.
create or replace function millrace_engine.stale_scopes(run_key bigint, targets instance[]) returns integer[]
language plpgsql stable as $$
#variable_conflict use_variable
declare
  version_key integer := (select r.version_key from runs r where r.run_key = run_key);
  -- How many instances of each task are cleared.
  sizes jsonb := (select jsonb_object_agg(c.task_key, c.size) from (
    select i.task_key, count(*) as size from unnest(targets) i group by 1
  ) c);
begin
  return array(
    select t.scope_key
    from mapped_tasks m
    cross join lateral (select * from tasks t where t.version_key = version_key and t.task_key = m.task_key offset 0) t
    cross join lateral (
      select count(*) as size, count(*) filter (where ti.is_derived or state_bit(ti.state) = 0) as open
      from task_instances ti where ti.run_key = run_key and ti.task_key = m.task_key
    ) items
    cross join lateral (select coalesce((sizes ->> m.task_key::text)::integer, 0)) cleared (size)
    where m.run_key = run_key
    group by t.scope_key
    having sum(cleared.size) = sum(items.size) or (sum(items.open + cleared.size) > 0 and exists (
      select from edges e
      where e.version_key = version_key and e.downstream_key = t.scope_key and e.is_required and not e.is_setup
        and sizes ? e.upstream_key::text
    ))
  );
end $$;
