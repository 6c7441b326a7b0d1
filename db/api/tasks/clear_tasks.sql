create or replace function millrace.clear_tasks(
  dag_id text, run_id text, task_ids text[] default null, downstream boolean default true, map_indexes integer[] default null,
  upstream boolean default false, only_failed boolean default false, only_running boolean default false,
  use_latest_version boolean default false, dry_run boolean default false
) returns setof touched_instance
language plpgsql security definer set search_path = millrace_engine, pg_temp set jit = off as $$
declare
  run_key bigint := authorized_run_key('operate_dags', dag_id, run_id);
  task_keys integer[] := task_keys_of(dag_id, task_ids);
begin
  perform check_instances_exist(run_key, task_keys, map_indexes);
  perform audit('clear_tasks', dag_id, run_id, case when cardinality(task_ids) = 1 then task_ids[1] end, details => jsonb_build_object(
    'map_indexes', map_indexes, 'task_ids', task_ids, 'downstream', downstream, 'upstream', upstream,
    'only_failed', only_failed, 'only_running', only_running, 'use_latest_version', use_latest_version
  )) where dry_run is not true;
  return query select * from clear_in_run(
    run_key, task_keys, map_indexes, downstream, upstream, only_failed, only_running, use_latest_version, dry_run
  );
end $$;

comment on function millrace.clear_tasks is
'Has tasks of one run run again: all of them, or those named, by default with everything downstream. Running ones are killed. Earlier tries and logs stay. Returns what it cleared, with the states that they had; dry_run changes nothing.';
