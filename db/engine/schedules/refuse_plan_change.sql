-- Says why an id is not that of an upcoming run.
create or replace function millrace_engine.refuse_plan_change(dag_key integer, dag_id text, run_id text) returns void
language plpgsql stable as $$
#variable_conflict use_variable
declare
  run runs := (select r from runs r where r.dag_key = dag_key and r.run_id = run_id);
  plan plans := (select p from plans p where p.dag_key = dag_key);
  last_id text := (
    select planned_run_id(plan, n) from planned_runs n where n.dag_key = dag_key order by n.logical_date desc limit 1
  );
  is_scheduled boolean := run_id ~ '^scheduled__\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{6})?\+00:00$';
begin
  if run.run_key is not null then
    raise object_not_in_prerequisite_state using
      message = format('The run %L of %L has already %s', run_id, dag_id, case run.state
        when 'queued' then 'been queued' when 'running' then 'started' else 'started and ended' end),
      hint = 'Only an upcoming run can be changed. To stop one that exists, use millrace.cancel_run.';
  elsif plan.dag_key is null then
    raise no_data_found using
      message = format('The DAG %L has no time schedule, so it has no upcoming run %L', dag_id, run_id),
      hint = 'See millrace.upcoming_runs.';
  elsif exists (select from plan_changes c where c.dag_key = dag_key and c.run_id = run_id and c.is_done) or exists (
    select from passed_over_runs m where m.dag_key = dag_key and run_id_for('scheduled', m.logical_date) = run_id
  ) then
    raise object_not_in_prerequisite_state using
      message = format('The time of the run %L of %L has passed', run_id, dag_id),
      hint = 'To run it after all, use millrace.backfill.';
  elsif is_scheduled and not plan.is_complete and run_id collate "C" > coalesce(last_id, '') then
    raise no_data_found using
      message = format('The DAG %L has no upcoming run %L so far: %s', dag_id, run_id,
        coalesce('its plan ends with ' || quote_literal(last_id), 'its plan is yet to be made')),
      hint = format('Have more of it planned with millrace.plan_ahead(%L, a later date), and try again.', dag_id);
  end if;
  raise no_data_found using
    message = format('The DAG %L has no upcoming run %L', dag_id, run_id),
    hint = 'Take a run_id from millrace.upcoming_runs.';
end $$;
