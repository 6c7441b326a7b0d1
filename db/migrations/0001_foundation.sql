-- Naming: an `_id` is text that people choose and see; a `_key` is a number private to the engine.

create type trigger_rule as enum (
  'all_success', 'all_failed', 'all_done', 'all_done_min_one_success', 'all_skipped', 'one_success',
  'one_failed', 'one_done', 'none_failed', 'none_failed_min_one_success', 'none_skipped', 'always',
  'all_done_setup_success'
);

create type limit_kind as enum ('queue', 'pool', 'dag', 'group', 'task', 'task_in_run', 'key');

-- Everything that can keep a ready task from a worker. Usage is never stored: it is the sum over `attempts`.
create table limits (
  limit_key integer generated always as identity primary key,
  kind limit_kind not null,
  name text not null,
  -- Null is unlimited.
  capacity integer constraint capacity_is_not_negative check (capacity >= 0),
  -- False for a pool that a task names but nobody has created. Its tasks wait.
  is_defined boolean not null default true,
  description text,
  -- At most this many starts in any stretch of this length.
  rate_starts integer constraint some_start_is_allowed check (rate_starts > 0),
  rate_period interval,
  unique (kind, name),
  constraint rate_is_whole check ((rate_starts is null) = (rate_period is null)),
  constraint undefined_limit_is_closed check (is_defined or capacity = 0)
);

insert into limits (kind, name, description) values ('pool', 'default_pool', 'Default pool');

-- The claims within a rate's period. Running totals make the count two look-ups, however high the rate.
create table recent_starts (
  limit_key integer not null,
  starts integer not null,
  started_at timestamptz not null,
  total bigint not null,
  primary key (limit_key, started_at, total)
) with (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_cost_delay = 0);

create type process_role as enum ('worker', 'scheduler');
create type process_state as enum ('alive', 'stopped', 'lost');

create table processes (
  process_key integer generated always as identity primary key,
  role process_role not null,
  state process_state not null default 'alive',
  hostname text not null,
  pid integer not null,
  slots integer,
  -- Null is every queue.
  queues text[],
  executors text[],
  -- graphile-worker pool ids, whose jobs are unlocked when the lease ends.
  job_pools text[] not null default '{}',
  -- Raised after a lost reply, so that an exchange still on its way is refused.
  epoch integer not null default 0,
  lease interval not null,
  started_at timestamptz not null,
  connected_since timestamptz not null,
  renewed_at timestamptz not null,
  ended_at timestamptz,
  constraint only_an_ended_process_has_an_end check ((state = 'alive') = (ended_at is null))
) with (fillfactor = 50);

create index on processes (process_key) where state = 'alive';

-- The migrator registers these with graphile-worker, since the first use of a name blocks other callers.
create table job_names (name text primary key);

create type job as (name text, payload json, due_at timestamptz);
