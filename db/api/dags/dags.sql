create or replace view millrace.dags as
select
  d.dag_id,
  d.is_paused,
  v.schedule ->> 'summary' as schedule,
  v.schedule ->> 'timezone' as timezone,
  v.tags,
  next.run_at as next_run_at,
  d.is_removed,
  v.version_number as dag_version,
  d.filename,
  exists (select from millrace_engine.import_errors e where e.filename = d.filename) as has_import_error,
  v.owner,
  v.description,
  v.docs,
  v.params,
  (v.schedule ->> 'startDate')::timestamptz as start_date,
  (v.schedule ->> 'endDate')::timestamptz as end_date,
  v.schedule ->> 'catchup' as catchup,
  d.max_active_runs,
  v.max_active_tasks,
  v.run_timeout,
  d.created_at,
  v.created_at as changed_at,
  next.logical_date as next_logical_date,
  next.logical_date as next_data_interval_start,
  next.interval_end as next_data_interval_end,
  v.schedule -> 'assets' as asset_condition,
  (
    select bool_or(coalesce(t.max_active_tis_per_dag, t.max_active_tis_per_dagrun) is not null)
    from millrace_engine.tasks t where t.version_key = d.version_key
  ) is true as has_task_limits,
  -- Not one join, which would be made even when none of these is asked for.
  (select r.run_id from millrace_engine.runs r where r.dag_id = d.dag_id order by r.logical_date desc, r.run_key desc limit 1) as last_run_id,
  (select r.state_name from millrace_engine.runs r where r.dag_id = d.dag_id order by r.logical_date desc, r.run_key desc limit 1) as last_run_state,
  (select coalesce(r.start_date, r.queued_at) from millrace_engine.runs r where r.dag_id = d.dag_id order by r.logical_date desc, r.run_key desc limit 1) as last_run_at,
  d.overlap::text,
  array_to_string(d.key_path, '.') as concurrency_key,
  d.max_runs_per_key,
  v.alarms as late
from millrace_engine.dags d
join millrace_engine.dag_versions v on v.version_key = d.version_key
left join lateral (
  -- Aggregates tell the planner that this is one row, so it drops the join when none of them is asked for.
  select min(run_at) as run_at, min(logical_date) as logical_date, min(interval_end) as interval_end from (
    (
      select e.run_at, e.logical_date, e.interval_end from millrace_engine.expected_runs e
      where e.dag_key = d.dag_key order by e.logical_date limit 1
    )
    union all
    select c.run_at, c.logical_date, c.interval_end from millrace_engine.changed_runs c
    where c.dag_key = d.dag_key and not (c.is_skipped or d.is_paused or d.is_removed)
    order by run_at, logical_date limit 1
  ) soonest
) next on true;

comment on view millrace.dags is 'Every DAG that has been loaded, as its current version describes it.';
comment on column millrace.dags.schedule is 'Null for a DAG that runs only when triggered.';
comment on column millrace.dags.next_run_at is 'When its next scheduled run is due to start, with skips and moves taken into account.';
comment on column millrace.dags.is_removed is 'No file defines it any more. It keeps its history and does not fire.';
comment on column millrace.dags.dag_version is 'The version that new runs get.';
comment on column millrace.dags.filename is 'Relative to the DAGs folder.';
comment on column millrace.dags.has_import_error is 'Its file is in import_errors, so this may be an older version.';
comment on column millrace.dags.docs is 'Those of docMd, doc, docJson and docYaml that it has.';
comment on column millrace.dags.params is 'Each param''s name, default and rules, as JSON Schema spells them.';
comment on column millrace.dags.catchup is 'false, latest or true.';
comment on column millrace.dags.changed_at is 'When the current version was made.';
comment on column millrace.dags.next_logical_date is 'The logical date of its next scheduled run.';
comment on column millrace.dags.asset_condition is 'The assets that it is scheduled on: a URI, or all or any of a list of conditions.';
comment on column millrace.dags.has_task_limits is 'One of its tasks limits how many of its instances run at once.';
comment on column millrace.dags.max_active_tasks is 'Across its runs. Null is unlimited.';
comment on column millrace.dags.last_run_id is 'Its run with the latest logical date. Null if it has none.';
comment on column millrace.dags.last_run_at is 'When that run started, or was queued if it has yet to.';
comment on column millrace.dags.overlap is 'What becomes of a new run that finds no place: queue, skip or replace.';
comment on column millrace.dags.concurrency_key is 'The param by which limitPerKey counts its runs, up to max_runs_per_key for each value.';
comment on column millrace.dags.late is 'Those of the alarms startBy, endBy and slow that it has.';
