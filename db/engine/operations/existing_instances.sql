-- Each of the run's task instances that a pattern matches, once. A map index of -1 matches any.
create or replace function millrace_engine.existing_instances(run_key bigint, patterns instance[]) returns instance[]
language plpgsql stable as $$
#variable_conflict use_variable
begin
  return array(
    select distinct (p.task_key, ti.map_index)::instance
    from (select distinct * from unnest(patterns)) p
    cross join lateral (
      select ti.map_index from task_instances ti
      where ti.run_key = run_key and ti.task_key = p.task_key
        and ti.map_index between p.map_index and coalesce(nullif(p.map_index, -1), 2147483647)
      offset 0
    ) ti
  );
end $$;
