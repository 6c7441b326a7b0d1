-- pass: lets one run by a hold or skip that is on every run.
create type hold_action as enum ('hold', 'skip', 'pass');

-- What is to become of a task when its turn comes. It names the run by id, so it can come before the run does.
create table holds (
  hold_key bigint generated always as identity primary key,
  dag_key integer not null references dags on delete cascade,
  task_key integer not null,
  -- Null is every run.
  run_id text,
  action hold_action not null,
  -- The state in which a skip ends the task.
  outcome task_state,
  username text,
  reason text,
  placed_at timestamptz not null,
  unique nulls not distinct (task_key, run_id),
  constraint only_a_skip_has_an_outcome check ((action = 'skip') = (outcome is not null))
);

create index on holds (dag_key, run_id);

-- "Decide this task again", in one run or in all. As with dag_requests, rows are only added.
create table hold_changes (
  dag_key integer not null,
  task_key integer not null,
  run_id text
) with (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_cost_delay = 0);

create index on hold_changes (dag_key);

-- When a large run's failing groups are next looked at: see put_off_review().
create table group_reviews (run_key bigint primary key, due_at timestamptz not null);
