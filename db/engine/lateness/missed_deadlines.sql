-- The alarms that a run has earned. A deadline is judged only by the first check after it, so old runs that are
-- caught up on or cleared raise none, and those that a scheduler's outage made late do.
create or replace function millrace_engine.missed_deadlines(dag watched_dag, run timed_run, moment timestamptz)
returns table (kind lateness, deadline timestamptz)
language sql stable as $$
  select 'not_started'::lateness, due from deadline_after(run.due_at, dag.alarms -> 'startBy', dag.zone) due
  where due >= dag.since and due < coalesce(run.start_date, run.end_date, moment)
    -- A clear takes away a run's start date.
    and not exists (select from past_tries p where p.run_key = run.run_key and p.start_date <= due)
    and not exists (select from task_instances ti where ti.run_key = run.run_key and ti.end_date <= due and ti.try_number > 0)
  union all
  select 'not_ended', due from deadline_after(run.due_at, dag.alarms -> 'endBy', dag.zone) due
  where due >= dag.since and due < coalesce(run.end_date, moment)
  union all
  select 'slow', due
  from usual_duration(run.dag_key, run.logical_date, run.run_key, 3) usual, lateral (
    -- In seconds, since a day of an interval is as long as the session's zone makes it.
    select run.start_date + interval '1 second' * greatest(
      extract(epoch from usual) * (dag.alarms #> '{slow,factor}')::numeric,
      extract(epoch from usual) + (dag.alarms #> '{slow,marginMs}')::numeric / 1000
    )
  ) d (due)
  where dag.alarms ? 'slow' and run.standing = 'running' and due < moment
$$;
