create or replace function millrace.mark_run(dag_id text, run_id text, state text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp set jit = off as $$
declare
  target bigint := authorized_run_key('operate_dags', dag_id, run_id);
begin
  perform audit('mark_run', dag_id, run_id, details => jsonb_build_object('state', state));
  perform seize_run(target);
  if state = 'failed' then
    perform fail_run(target, 'The run was marked as failed');
  elsif state = 'success' then
    perform mark_instances(target, array(
      select (ti.task_key, ti.map_index)::instance
      from runs r
      join task_instances ti using (run_key)
      cross join lateral (select * from tasks t where t.version_key = r.version_key and t.task_key = ti.task_key offset 0) t
      where r.run_key = target and not (t.is_teardown and r.state = 'running' and state_bit(ti.state) = 0)
    ), 'success');
  else
    raise invalid_parameter_value using
      message = format('A run can''t be marked as %L', state),
      hint = 'Give success or failed. To have it run again, use millrace.clear_tasks().';
  end if;
end $$;

comment on function millrace.mark_run is
'Sets a run to success, with all of its tasks, or to failed, stopping it as cancel_run() does. Teardowns that are still to run do so first.';
