create type miss_reason as enum ('new', 'paused', 'rescheduled', 'outage', 'overlap', 'skipped');

-- One row for each DAG that has a timetable. Whoever makes runs from the DAG's timetable holds this row's lock.
-- Workers only read it.
create table plans (
  dag_key integer primary key references dags on delete cascade,
  version_key integer not null,
  -- The version's schedule, without the parts that have no bearing on time.
  schedule jsonb not null,
  catches_up boolean not null generated always as (schedule -> 'catchup' = 'true') stored,
  -- Neither paused nor removed.
  is_active boolean not null,
  -- Raised whenever planned_runs is added to or cut, so that a planner's outdated answer is refused.
  revision integer not null default 0,
  -- What was due before this moment wasn't missed in an outage, but for the reason given.
  resumed_at timestamptz not null,
  resume_reason miss_reason not null,
  -- Runs of an earlier timetable cover the time up to here, so this one leaves it alone.
  covered_until timestamptz,
  -- The logical date and the interval's end of the last planned run that was made or passed over.
  passed_logical_date timestamptz,
  passed_until timestamptz,
  -- Somebody asked to see the runs that start up to here.
  wanted_until timestamptz,
  -- The business calendar that it follows, which may not exist, and the last of its edits that it has taken in.
  calendar text generated always as (schedule #>> '{timetable,calendar}') stored,
  calendar_edit_key bigint not null default 0,
  -- The firings up to here were settled before an edit of the calendar, which adds none to them.
  calendar_settled_until timestamptz,
  -- The timetable has nothing beyond planned_runs, or nothing that its calendar can tell yet.
  is_complete boolean not null default false,
  -- When a scheduler next makes runs, and when it next adds to planned_runs. Null is not until something changes.
  fire_at timestamptz,
  extend_at timestamptz
) with (fillfactor = 70);

create index on plans (fire_at) where fire_at is not null;
create index on plans (extend_at) where extend_at is not null;
create index on plans (calendar) where calendar is not null;

-- The next intervals of each plan. A row goes when its run is made, or when it is passed over.
create table planned_runs (
  dag_key integer not null references plans on delete cascade,
  logical_date timestamptz not null,
  interval_end timestamptz not null,
  run_at timestamptz not null,
  -- Where the interval before it starts: the latest complete one, while this one is under way.
  previous_start timestamptz,
  -- Set when the row stands for a long stretch of intervals that will be passed over.
  last_logical_date timestamptz,
  primary key (dag_key, logical_date)
);

-- A run that somebody has skipped or moved. It is apart from planned_runs, so that it outlasts replanning.
-- Whoever writes a row first locks its planned run, if that is still there, and never the plan.
create table plan_changes (
  dag_key integer not null references dags on delete cascade,
  logical_date timestamptz not null,
  run_id text not null,
  -- Copies, for when the planned run has gone.
  interval_end timestamptz not null,
  original_run_at timestamptz not null,
  moved_to timestamptz,
  is_skipped boolean not null,
  -- The plan has gone past it, so only this row stands for the run.
  is_passed boolean not null default false,
  -- The run has been made, or listed as missed.
  is_done boolean not null default false,
  username text,
  reason text,
  primary key (dag_key, logical_date),
  constraint something_is_changed check (is_skipped or moved_to is not null)
);

create table passed_over_runs (
  dag_key integer not null references dags on delete cascade,
  logical_date timestamptz not null,
  last_logical_date timestamptz not null,
  interval_end timestamptz not null,
  reason miss_reason not null,
  passed_at timestamptz not null,
  primary key (dag_key, logical_date, interval_end)
);

-- The moments for which a tend_plans job exists. One job serves every DAG that is due then.
create table plan_alarms (due_at timestamptz primary key);

create type schedule_stage as enum ('timetable', 'manual_interval');

create table schedule_faults (
  dag_key integer not null references plans on delete cascade,
  stage schedule_stage not null,
  message text not null,
  failed_at timestamptz not null,
  primary key (dag_key, stage)
);

create index runs_without_interval on runs (dag_key, run_key) where data_interval_start is null;

create type backfill_stage as enum ('planning', 'feeding', 'fed', 'dry_run', 'cancelled', 'failed');
create type reprocess_behavior as enum ('none', 'failed', 'completed');
create type backfill_action as enum ('create', 'rerun', 'already_exists', 'in_flight');

create table backfill_orders (
  backfill_key integer generated always as identity primary key,
  dag_key integer not null references dags on delete cascade,
  -- The version whose timetable gives the intervals.
  version_key integer not null,
  stage backfill_stage not null default 'planning',
  from_date timestamptz not null,
  to_date timestamptz not null,
  max_active_runs integer not null constraint some_backfill_run_may_start check (max_active_runs > 0),
  reprocess reprocess_behavior not null,
  runs_backwards boolean not null,
  is_dry_run boolean not null,
  is_paused boolean not null default false,
  -- Null is every task.
  task_keys integer[],
  conf jsonb,
  error text,
  created_at timestamptz not null,
  stopped_at timestamptz,
  constraint range_runs_forwards check (from_date <= to_date),
  constraint only_a_failed_backfill_has_an_error check ((stage = 'failed') = (error is not null))
);

create index on backfill_orders (dag_key, stage);

create table backfill_items (
  backfill_key integer not null references backfill_orders on delete cascade,
  -- The order in which they are fed.
  position integer not null,
  logical_date timestamptz not null,
  interval_end timestamptz not null,
  -- Null until its turn comes.
  action backfill_action,
  run_key bigint,
  primary key (backfill_key, position)
);

create index on backfill_items (backfill_key, position) where action is null;

insert into job_names values
  ('tend_plans'), ('catch_up'), ('review_plan'), ('resolve_intervals'), ('plan_backfill'), ('feed_backfill');
