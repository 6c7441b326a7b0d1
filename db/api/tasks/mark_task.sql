create or replace function millrace.mark_task(
  dag_id text, run_id text, task_id text, state text, map_indexes integer[] default null,
  downstream boolean default false, upstream boolean default false, dry_run boolean default false
) returns setof touched_instance
language plpgsql security definer set search_path = millrace_engine, pg_temp set jit = off as $$
declare
  run_key bigint := authorized_run_key('operate_dags', dag_id, run_id);
  task_keys integer[] := array[task_key_of(dag_id, task_id)];
  targets instance[];
begin
  if state is null or state not in ('success', 'failed', 'skipped') then
    raise invalid_parameter_value using
      message = format('A task can''t be marked as %L', state),
      hint = 'Give success, failed or skipped. To have it run again, use millrace.clear_tasks().';
  end if;
  perform seize_run(run_key) where dry_run is not true;
  perform check_instances_exist(run_key, task_keys, map_indexes);
  targets := named_instances(run_key, task_keys, map_indexes, downstream, upstream);
  return query select * from describe_instances(run_key, targets);
  perform mark_instances(run_key, targets, state::task_state) where dry_run is not true;
  perform audit('mark_task', dag_id, run_id, task_id, details => jsonb_build_object(
    'state', state, 'map_indexes', map_indexes, 'downstream', downstream, 'upstream', upstream
  )) where dry_run is not true;
end $$;

comment on function millrace.mark_task is
'Sets a task to success, failed or skipped, killing it if it runs, and has the run go on as if it had ended that way. Returns what it marked, with the states that they had; dry_run changes nothing.';
