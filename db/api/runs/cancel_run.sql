create or replace function millrace.cancel_run(dag_id text, run_id text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp set jit = off as $$
declare
  target bigint := authorized_run_key('operate_dags', dag_id, run_id);
begin
  perform audit('cancel_run', dag_id, run_id);
  perform seize_run(target);
  if exists (select from runs r where r.run_key = target and r.end_date is not null) then
    raise object_not_in_prerequisite_state using
      message = format('The run %L has ended already', run_id), hint = 'To change its state, use millrace.mark_run().';
  end if;
  perform fail_run(target, 'The run was cancelled');
end $$;

comment on function millrace.cancel_run is
'Ends a run as failed. Tasks that have started are killed and fail, and the rest are skipped, except that teardowns still run first.';
