-- The tables here have no foreign keys: each would lock its parent row on the hot path.
-- delete_runs() is the one place that removes a run with all that belongs to it.

create type run_type as enum ('manual', 'scheduled', 'backfill', 'asset_triggered');
create type run_state as enum ('queued', 'running', 'success', 'failed');
create type task_state as enum (
  'none', 'queued', 'running', 'deferred', 'up_for_retry', 'restarting',
  'success', 'failed', 'upstream_failed', 'skipped'
);

-- What keeps a queued run out of admission's way: its overlap policy is yet to be applied, or its key is full.
create type run_gate as enum ('open', 'overlap', 'key');

create table runs (
  run_key bigint generated always as identity primary key,
  dag_key integer not null,
  version_key integer not null,
  backfill_key integer,
  -- Task instances that are not in a final state.
  unfinished integer not null default 0 constraint unfinished_is_not_negative check (unfinished >= 0),
  run_type run_type not null,
  state run_state not null default 'queued',
  gate run_gate not null default 'open',
  -- Repeated from group_tries, so that other runs need no look there.
  has_failing_group boolean not null default false,
  logical_date timestamptz not null,
  -- Null until a scheduler has worked out the interval of a manual run.
  data_interval_start timestamptz,
  data_interval_end timestamptz,
  queued_at timestamptz not null,
  start_date timestamptz,
  end_date timestamptz,
  -- Repeated from dags, since PostgreSQL can't keep an index's order through a join, even to one row.
  dag_id text not null,
  run_id text not null,
  conf jsonb not null,
  -- The door and the user, for a manual run.
  triggered_by text,
  triggering_user text,
  -- The value that its DAG's limitPerKey counts it under.
  concurrency_key text,
  -- Why it failed, when no task did: cancelled or timed out.
  error text,
  unique (dag_key, run_id),
  constraint interval_is_whole check ((data_interval_start is null) = (data_interval_end is null)),
  constraint interval_runs_forwards check (data_interval_start <= data_interval_end),
  constraint only_an_ended_run_has_an_end check ((state in ('success', 'failed')) = (end_date is not null))
) with (fillfactor = 70);

create unique index one_run_per_interval on runs (dag_key, logical_date) where run_type in ('scheduled', 'backfill');
-- The condition is always true, but keeps the index from queries that name no DAG. A plan made while there was one
-- run would otherwise read all of it to find a run by key.
create index runs_in_order on runs (dag_key, logical_date, run_key) where dag_key is not null;
create index live_runs on runs (dag_key, state, (coalesce(backfill_key, 0)), gate, logical_date, run_key)
  where state in ('queued', 'running');
create index live_runs_by_key on runs (dag_key, concurrency_key, state, gate, (coalesce(backfill_key, 0)), logical_date, run_key)
  where state in ('queued', 'running') and concurrency_key is not null;

-- A key that may have room again, or all of a DAG's when it is null. As with dag_requests, rows are only added.
create table freed_keys (
  dag_key integer not null,
  concurrency_key text
) with (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_cost_delay = 0);

create index on freed_keys (dag_key);

-- Only the key is indexed, so that every change of state is a heap-only update.
create table task_instances (
  run_key bigint not null,
  task_key integer not null,
  -- -1 when unmapped, or not yet expanded.
  map_index integer not null default -1,
  state task_state not null default 'none',
  -- The counters, kept current while the state is none. See state_bit() for upstream_states.
  direct_pending integer not null,
  required_pending integer not null,
  upstream_states integer not null default 0,
  try_number integer not null default 0,
  -- Tries made before the last clear, which don't count against `retries`.
  cleared_tries integer not null default 0,
  -- Tries since then whose worker was lost.
  lost_tries integer not null default 0,
  -- The final state followed from other tasks' states, so it is derived again when they change.
  is_derived boolean not null default false,
  -- Both are set while the row describes a try that is not yet in past_tries.
  process_key integer,
  version_key integer,
  first_start_date timestamptz,
  start_date timestamptz,
  end_date timestamptz,
  error text,
  -- The tasks that this branch or short circuit passed over.
  passed_over integer[],
  -- What a deferred try goes on from: {state, event}.
  resume json,
  primary key (run_key, task_key, map_index)
) with (fillfactor = 60);

create table past_tries (
  run_key bigint not null,
  task_key integer not null,
  map_index integer not null,
  try_number integer not null,
  version_key integer not null,
  state task_state not null,
  process_key integer not null,
  start_date timestamptz not null,
  end_date timestamptz not null,
  error text,
  primary key (run_key, task_key, map_index, try_number)
);

-- An expanded task as its downstream tasks see it: one upstream, however many items it has.
create table mapped_tasks (
  run_key bigint not null,
  task_key integer not null,
  unfinished integer not null,
  states integer not null,
  primary key (run_key, task_key)
) with (fillfactor = 70);

create table mapped_items (
  run_key bigint not null,
  scope_key integer not null,
  map_index integer not null,
  item json not null,
  primary key (run_key, scope_key, map_index)
);

-- A group that is retried as a unit, once a task of it has failed. Each item of a mapped group has its own row.
create table group_tries (
  run_key bigint not null,
  group_id text not null,
  map_index integer not null,
  retries_made integer not null default 0,
  -- It starts over once none of its tasks is under way.
  is_failing boolean not null,
  -- The end of its retry delay.
  due_at timestamptz,
  primary key (run_key, group_id, map_index)
);

create index on group_tries (run_key, group_id) where is_failing;

-- One row for each queued task instance. A lane is the limits that it needs: see build_lane() and park_runs().
create table ready (
  run_key bigint not null,
  -- Lowest first.
  rank bigint not null,
  -- When it was queued, in microseconds. A backfill's tasks count as later than all others.
  turn bigint not null,
  task_key integer not null,
  map_index integer not null,
  -- Of its value for limitPerKey: see lane_with_key().
  key_hash integer,
  is_wide boolean not null,
  lane integer[] not null,
  primary key (run_key, task_key, map_index)
) with (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_cost_delay = 0);

create index ready_in_order on ready (lane, rank, run_key, task_key, map_index);

create index wide_ready on ready (lane, rank, run_key, task_key, map_index) where is_wide;

create sequence attempt_tokens cache 256;

-- One row for each try that a worker holds. The row is the slot, and its token fences every write.
create table attempts (
  token bigint primary key,
  run_key bigint not null,
  -- As its ready row had them.
  turn bigint not null,
  rank bigint not null,
  task_key integer not null,
  map_index integer not null,
  try_number integer not null,
  version_key integer not null,
  process_key integer not null,
  -- Cleared, marked or cancelled: it keeps its slot until the worker has killed it, and its result is ignored.
  is_revoked boolean not null default false,
  lane integer[] not null
) with (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_cost_delay = 0);

create index on attempts (process_key) where is_revoked;

create type wait_kind as enum ('retry', 'deferral', 'past');

-- One row for each task instance that waits for a time, an earlier run or another DAG.
-- All items of a mapped task wait for the same earlier run, so they share one row, with the index -1.
create table waits (
  run_key bigint not null,
  task_key integer not null,
  map_index integer not null,
  dag_key integer not null,
  kind wait_kind not null,
  due_at timestamptz,
  -- A deferral that ends with a state of another DAG's run, named by id or by logical date.
  watched_dag_id text,
  watched_run_id text,
  watched_logical_date timestamptz,
  watch jsonb,
  primary key (run_key, task_key, map_index)
);

create index on waits (run_key, due_at) where due_at is not null;
create index waits_on_other_runs on waits (dag_key, kind) where kind = 'past' or watch is not null;
create index on waits (watched_dag_id, watched_run_id) where watched_run_id is not null;
create index on waits (watched_dag_id, watched_logical_date) where watched_logical_date is not null;

-- "Look at this DAG again". Rows are only added, so an open transaction blocks nobody.
create table dag_requests (
  request_key bigint generated always as identity primary key,
  dag_key integer not null,
  -- Why the last look failed, and when to look again.
  fault text,
  retry_at timestamptz,
  constraint only_a_fault_waits check ((fault is null) = (retry_at is null))
) with (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_cost_delay = 0);

-- json, not jsonb, so that a value comes back exactly, with its keys in order.
create table xcoms (
  run_key bigint not null,
  task_key integer not null,
  map_index integer not null,
  key text collate "C" not null,
  value json not null,
  primary key (run_key, task_key, map_index, key)
);

create table log_chunks (
  run_key bigint not null,
  logged_at timestamptz not null,
  task_key integer not null,
  map_index integer not null,
  try_number integer not null,
  first_line integer not null,
  -- For each line, how many milliseconds before logged_at it was written.
  ages integer[] not null,
  -- The lines, joined by newlines.
  lines text not null,
  primary key (run_key, task_key, map_index, try_number, first_line)
);

create table rendered_fields (
  run_key bigint not null,
  task_key integer not null,
  map_index integer not null,
  try_number integer not null,
  fields json not null,
  primary key (run_key, task_key, map_index, try_number)
);

-- The runs that a task instance has triggered.
create table triggered_runs (
  run_key bigint not null,
  task_key integer not null,
  map_index integer not null,
  request_hash text not null,
  triggered_run_key bigint not null,
  primary key (run_key, task_key, map_index, request_hash)
);

-- Apart from runs, so that writing one takes no lock that a worker needs. A run's own has the task key 0.
create table notes (
  run_key bigint not null,
  task_key integer not null,
  map_index integer not null,
  note text not null,
  primary key (run_key, task_key, map_index)
);

-- A task instance that has just entered `state`.
create type transition as (run_key bigint, version_key integer, task_key integer, map_index integer, state task_state);

-- News for the counters of a task's instance, or of all its instances when map_index is -1.
create type signal as (
  run_key bigint, version_key integer, task_key integer, map_index integer,
  direct_ended integer, required_ended integer, states integer
);

-- A task instance of a run that the context names.
create type instance as (task_key integer, map_index integer);

-- What a clear or a mark touches, with the state that it had.
create type touched_instance as (run_id text, task_id text, map_index integer, state text);

-- A lane that has ready rows, with the capacity of each of its limits (null is unlimited) and those that have a rate.
create type open_lane as (lane integer[], capacities integer[], rated integer[]);

-- One of the answers of why_waiting().
create type waiting_reason as (reason text, message text, details jsonb, until timestamptz);
create type instance_reason as (map_index integer, reason text, message text, details jsonb, until timestamptz);

insert into job_names values ('wake_tasks'), ('wake_watchers'), ('time_out_run');
