-- What hold_task() and skip_task() share. A skip replaces a hold, and the other way round. Seizes the run if it exists.
create or replace function millrace_engine.place_hold(
  dag_id text, run_id text, task_id text, action hold_action, outcome task_state, reason text
) returns void
language plpgsql as $$
#variable_conflict use_column
declare
  target_dag integer := authorized_dag_key('operate_dags', dag_id);
  target_task integer := task_key_of(dag_id, task_id);
begin
  perform check_length('A reason', reason, 1000);
  perform check_can_hold(dag_id, run_id, task_id);

  insert into holds as h (dag_key, task_key, run_id, action, outcome, username, reason, placed_at)
  values (target_dag, target_task, run_id, action, outcome, caller_name(), nullif(trim(reason), ''), current_moment())
  on conflict (task_key, run_id) do update set
    action = excluded.action, outcome = excluded.outcome, username = excluded.username, reason = excluded.reason,
    placed_at = excluded.placed_at
  where (h.action, h.outcome) is distinct from (excluded.action, excluded.outcome);
  if not found then
    raise unique_violation using
      message = format('The task %L is already %s', task_id, describe_hold(hold_for(target_task, run_id))),
      hint = 'See millrace.holds, and millrace.release_task().';
  end if;

  -- Whoever stops a task in every run means those too that were let by an earlier hold.
  delete from holds h where place_hold.run_id is null and h.task_key = target_task and h.action = 'pass';
  perform note_hold_change(target_dag, target_task, run_id);
  perform audit(action || '_task', dag_id, run_id, task_id, details => jsonb_build_object('reason', reason, 'outcome', outcome));
end $$;
