-- Refuses a hold or a skip that could have no effect. Seizes the run if it exists, so the task can't start meanwhile.
create or replace function millrace_engine.check_can_hold(dag_id text, run_id text, task_id text) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  dag dags := (select d from dags d where d.dag_id = dag_id);
  task_key integer := task_key_of(dag_id, task_id);
  run_key bigint := (select r.run_key from runs r where r.dag_key = dag.dag_key and r.run_id = run_id);
  states task_state[];
begin
  if run_key is null or not seize_run(run_key) then
    if run_id is not null and not exists (select from upcoming_run(dag.dag_key, run_id)) then
      raise no_data_found using
        message = format('DAG %L has no run %L, and plans none', dag_id, run_id),
        hint = 'See millrace.dag_runs and millrace.upcoming_runs. A null run id means every run.';
    elsif not exists (select from tasks t where t.version_key = dag.version_key and t.task_key = task_key) then
      raise no_data_found using message = format('DAG %L no longer has the task %L', dag_id, task_id), hint = 'See millrace.tasks.';
    end if;
    return;
  end if;

  perform check_instances_exist(run_key, array[task_key], null);
  states := array(
    select distinct case when ti.state = 'queued' and ti.resume is not null then 'running' else ti.state end
    from task_instances ti where ti.run_key = run_key and ti.task_key = task_key
  );
  if states && '{none, queued, up_for_retry, restarting}' then
    return;
  elsif states && '{running, deferred}' then
    raise object_not_in_prerequisite_state using
      message = format('The task %L has started already in the run %L', task_id, run_id),
      hint = 'To stop it, use millrace.mark_task(), or clear and hold it in one transaction.';
  end if;
  raise object_not_in_prerequisite_state using
    message = format('The task %L has ended already in the run %L', task_id, run_id),
    hint = 'To have it wait before it runs again, clear and hold it in one transaction.';
end $$;
