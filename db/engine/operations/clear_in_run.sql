-- One run's part of clear_tasks() and clear_range(). Locks the run, unless it is a dry run.
-- As in exchange(), the settings here and on the other operations pin the plans: one made while the tables were
-- small would read a whole table for each task instance.
create or replace function millrace_engine.clear_in_run(
  run_key bigint, task_keys integer[], map_indexes integer[], downstream boolean, upstream boolean,
  only_failed boolean, only_running boolean, use_latest_version boolean, dry_run boolean
) returns setof touched_instance
language plpgsql
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
declare
  targets instance[];
begin
  if only_failed and only_running then
    raise invalid_parameter_value using
      message = 'only_failed and only_running exclude each other', hint = 'Choose one, or neither.';
  end if;
  perform seize_run(run_key) where dry_run is not true;
  targets := array(
    select (ti.task_key, ti.map_index)::instance
    from rows_of(run_key, named_instances(run_key, task_keys, map_indexes, downstream, upstream)) ti
    where case when only_failed then ti.state in ('failed', 'upstream_failed') when only_running then ti.state = 'running' else true end
  );
  return query select * from describe_instances(run_key, whole_clear(run_key, targets));
  perform clear_instances(run_key, targets, use_latest_version) where dry_run is not true;
end $$;
