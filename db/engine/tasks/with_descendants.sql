create or replace function millrace_engine.with_descendants(version_key integer, task_keys integer[]) returns integer[]
language plpgsql stable as $$
#variable_conflict use_variable
begin
  return array(
    with recursive reached (task_key) as (
      select unnest(task_keys)
      union
      select e.downstream_key from reached r
      cross join lateral (
        select e.downstream_key from edges e where e.version_key = version_key and e.upstream_key = r.task_key offset 0
      ) e
    )
    select task_key from reached
  );
end $$;
