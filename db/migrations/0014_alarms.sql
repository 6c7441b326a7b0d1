create type lateness as enum ('not_started', 'not_ended', 'slow');
create type alarm_outcome as enum ('started', 'ended', 'dropped');

create table late_alarms (
  alarm_key bigint generated always as identity primary key,
  dag_key integer not null references dags on delete cascade,
  -- Null while the run has not been made. The next four columns then stand for it.
  run_key bigint,
  run_id text not null,
  logical_date timestamptz not null,
  interval_end timestamptz,
  due_at timestamptz not null,
  kind lateness not null,
  deadline timestamptz not null,
  raised_at timestamptz not null,
  message text not null,
  closed_at timestamptz,
  outcome alarm_outcome,
  unique (dag_key, run_id, kind),
  constraint only_a_closed_alarm_has_an_outcome check ((closed_at is null) = (outcome is null))
);

create index on late_alarms (run_key, closed_at);
create index on late_alarms (raised_at);
create index open_late_alarms on late_alarms (dag_key) where closed_at is null;

-- When a scheduled run was meant to start, if that is not the end of its interval.
alter table runs add due_at timestamptz;

-- A late run may not exist, so its callback belongs to the alarm.
alter table callbacks
  alter run_key drop not null,
  add alarm_key bigint references late_alarms on delete cascade,
  add constraint callback_has_a_subject check (run_key is not null or alarm_key is not null);

create index on callbacks (alarm_key) where alarm_key is not null;

-- One row: every deadline up to here has been judged.
create table late_progress (checked_until timestamptz);

insert into late_progress default values;

create index versions_with_alarms on dag_versions (dag_key, created_at) where alarms is not null;

-- A DAG whose current version has alarms. Its deadlines after `since` are still to be judged.
create type watched_dag as (dag_key integer, version_key integer, alarms jsonb, zone text, since timestamptz);

-- A run, or one that should have been made. `standing` is a run's state, or else unmade or passed_over.
create type timed_run as (
  dag_key integer, run_key bigint, run_id text, logical_date timestamptz, interval_end timestamptz,
  due_at timestamptz, start_date timestamptz, end_date timestamptz, standing text
);
