-- Subqueries stand in for some joins: PostgreSQL reorders at most eight tables, and people join this to other views.
create or replace view millrace.dag_runs as
select r.dag_id, r.run_id, r.run_type::text, r.state_name as state, r.logical_date, r.data_interval_start, r.data_interval_end,
  as_shown(r.conf) as conf, v.version_number as dag_version, r.start_date, r.end_date, r.queued_at, r.end_date - r.start_date as duration,
  r.unfinished as unfinished_tasks, r.backfill_key as backfill_id, r.error,
  (select o.note from notes o where (o.run_key, o.task_key, o.map_index) = (r.run_key, 0, -1)) as note, r.run_key as run_number,
  r.triggered_by, r.triggering_user,
  case when r.state = 'running' then
    -- Added in UTC, where every day has 24 hours.
    (r.start_date at time zone 'UTC' + usual_duration(r.dag_key, r.logical_date, r.run_key, 1)) at time zone 'UTC'
  end as expected_end,
  r.concurrency_key
from runs r
left join dag_versions v on v.version_key = r.version_key;

comment on view millrace.dag_runs is 'Every run of every DAG.';
comment on column millrace.dag_runs.run_type is 'manual, scheduled, backfill or asset_triggered.';
comment on column millrace.dag_runs.state is 'queued, running, success or failed.';
comment on column millrace.dag_runs.dag_version is 'The version of the code that it runs: see millrace.dag_versions.';
comment on column millrace.dag_runs.error is 'Why it was stopped, if it was cancelled or timed out.';
comment on column millrace.dag_runs.run_number is 'Unique across DAGs, and rising in order of creation. The channel millrace_runs sends it.';
comment on column millrace.dag_runs.logical_date is 'The date that the run is for: by default its interval''s start, or when it was triggered.';
comment on column millrace.dag_runs.data_interval_start is 'Null, as is the end, until a scheduler has worked out a manual run''s interval.';
comment on column millrace.dag_runs.conf is 'What it was triggered with, which overrides the DAG''s params.';
comment on column millrace.dag_runs.unfinished_tasks is 'How many of its task instances have yet to end.';
comment on column millrace.dag_runs.triggered_by is 'The door of a manual run: sql, cli, graphql, rest, console or task.';
comment on column millrace.dag_runs.triggering_user is 'Who triggered a manual run. Null for a task, and for the database''s owner.';
comment on column millrace.dag_runs.expected_end is 'For a running run: its start plus the median duration of the ten successful runs before it. In the past when it is overdue, and null with no history.';
comment on column millrace.dag_runs.concurrency_key is 'The value that its DAG''s limitPerKey counts it under.';
