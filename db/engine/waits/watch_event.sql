-- The event that a Watch (worker/sdk/attempt.ts) resumes with, given the state of a run, or null to keep waiting.
create or replace function millrace_engine.watch_event(watch jsonb, run_key bigint) returns json
language plpgsql stable as $$
#variable_conflict use_variable
declare
  run runs := (select r from runs r where r.run_key = run_key);
  states text[] := array[run.state];
  outcome text;
begin
  if watch -> 'taskIds' is not null then
    states := array(
      select distinct coalesce(ti.state, 'none')::text
      from jsonb_array_elements_text(watch -> 'taskIds') wanted (task_id)
      left join lateral (
        -- A failure is not final while its group is about to start over.
        select case when run.has_failing_group and ti.state in ('failed', 'upstream_failed') and failing_group(run_key, (
          select t.retry_groups from tasks t where t.version_key = run.version_key and t.task_key = ti.task_key
        )) is not null then 'up_for_retry' else ti.state end as state
        from task_instances ti
        where ti.run_key = run_key
          and ti.task_key = (select n.task_key from task_names n where n.dag_key = run.dag_key and n.task_id = wanted.task_id)
        offset 0
      ) ti on true
    );
  end if;

  outcome := case
    when watch -> 'failedStates' ?| states then 'failed'
    when watch -> 'skippedStates' ?| states then 'skipped'
    when watch -> 'allowedStates' ?& states then 'allowed'
  end;
  return case when outcome is not null then json_build_object('type', 'watch', 'outcome', outcome, 'runId', run.run_id) end;
end $$;
