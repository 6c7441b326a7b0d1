-- Replaces the placeholders of a mapped task, or of all tasks in a mapped group, by one instance for each item.
-- With no items, or no list, the waiting placeholders end instead. The caller holds the run's lock.
create or replace function millrace_engine.expand_scope(
  placeholder transition, moment timestamptz, out ended transition[], out signals signal[]
)
language plpgsql as $$
declare
  max_instances constant integer := 500000;
  run bigint := placeholder.run_key;
  version integer := placeholder.version_key;
  scope integer := (select t.scope_key from tasks t where t.version_key = version and t.task_key = placeholder.task_key);
  members integer[] := array(select t.task_key from tasks t where t.version_key = version and t.scope_key = scope);
  items json[];
  end_state task_state;
  problem text;
begin
  -- Another member may have done this earlier in the same wave.
  if not exists (
    select from task_instances ti where (ti.run_key, ti.task_key, ti.map_index) = (run, placeholder.task_key, -1) and ti.state = 'none'
  ) then
    return;
  end if;

  begin
    items := expansion_items(
      run, (select t.expansion from tasks t where t.version_key = version and t.task_key = scope),
      max_instances / cardinality(members)
    );
    perform check_mapping_size(cardinality(items), max_instances / cardinality(members));
    end_state := case when cardinality(items) = 0 then 'skipped' end;
  exception
    when sqlstate 'MR001' then end_state := 'skipped';
    when sqlstate 'MR002' then end_state := 'upstream_failed';
    when data_exception or program_limit_exceeded then end_state := 'failed'; problem := sqlerrm;
  end;

  if end_state is null then
    insert into mapped_items select run, scope, i.n - 1, i.item from unnest(items) with ordinality i (item, n);
    signals := multiply_placeholders(run, version, members, cardinality(items));
    return;
  end if;

  with written as (
    update task_instances ti set state = end_state, error = problem, is_derived = true, end_date = moment
    where ti.run_key = run and ti.task_key = any (members) and ti.state = 'none'
    returning ti.task_key
  )
  select array_agg((run, version, w.task_key, -1, end_state)::transition) into ended from written w;

  if end_state = 'failed' then
    perform queue_task_callback(e, (select t.callbacks from tasks t where t.version_key = version and t.task_key = e.task_key))
    from unnest(ended) e;
  end if;
end $$;
