create or replace function millrace.release_task(dag_id text, run_id text, task_id text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp set jit = off as $$
#variable_conflict use_variable
declare
  dag_key integer := authorized_dag_key('operate_dags', dag_id);
  task_key integer := task_key_of(dag_id, task_id);
  lifted holds := hold_for(task_key, run_id);
begin
  if lifted.action is null then
    if run_id is not null and not exists (select from upcoming_run(dag_key, run_id)) then
      perform run_key_of(dag_id, run_id);
    end if;
    raise object_not_in_prerequisite_state using
      message = format('The task %L is not held %s', task_id, coalesce('in the run ' || quote_literal(run_id), 'in every run')),
      hint = 'See millrace.holds, and millrace.why_waiting().';
  end if;
  -- A skip that has happened can't be taken back, and a hold on every run says nothing of whether this one exists.
  if run_id is not null and (lifted.run_id is null
    or lifted.action = 'skip' and exists (select from runs r where r.dag_key = dag_key and r.run_id = run_id))
  then
    perform check_can_hold(dag_id, run_id, task_id);
  end if;

  delete from holds h
  where h.task_key = task_key and (h.run_id is not distinct from run_id or (run_id is null and h.action = 'pass'));
  insert into holds (dag_key, task_key, run_id, action, username, placed_at)
  select dag_key, task_key, run_id, 'pass', caller_name(), current_moment() where (hold_for(task_key, run_id)).action is not null
  on conflict do nothing;
  perform note_hold_change(dag_key, task_key, run_id), audit('release_task', dag_id, run_id, task_id);
end $$;

comment on function millrace.release_task is
'Lifts a hold, or a skip that is still to come. With a run id it lets that run go on, also past a hold on every run; with null it lifts the hold on every run.';
