create table dags (
  dag_key integer generated always as identity primary key,
  dag_id text not null unique,
  -- The version that new runs get.
  version_key integer,
  is_paused boolean not null default false,
  -- Its file no longer defines it: it stops firing and keeps its history.
  is_removed boolean not null default false,
  max_active_runs integer not null default 16 constraint some_run_may_start check (max_active_runs > 0),
  created_at timestamptz not null
);

create table dag_versions (
  version_key integer generated always as identity primary key,
  dag_key integer not null references dags on delete cascade,
  version_number integer not null,
  -- What the scheduler plans from: the JSON of a ScheduleSpec (worker/sdk/schedule.ts).
  schedule jsonb not null default '{}',
  run_timeout interval,
  -- The events that have a callback: success, failure.
  callbacks text[] not null default '{}',
  -- Whether any task has dependsOnPast or waitForDownstream, a start or end date, or an sla.
  depends_on_past boolean not null default false,
  has_dated_tasks boolean not null default false,
  has_slas boolean not null default false,
  created_at timestamptz not null,
  unique (dag_key, version_number)
);

-- A task keeps its key across versions, so history and dependsOnPast follow it.
create table task_names (
  task_key integer generated always as identity primary key,
  dag_key integer not null references dags on delete cascade,
  task_id text not null,
  unique (dag_key, task_id)
);

create table tasks (
  version_key integer not null,
  task_key integer not null,
  -- The order of definition.
  position integer not null,
  operator text not null,
  trigger_rule trigger_rule not null default 'all_success',
  -- Succeeds in SQL, with no runner.
  is_empty boolean not null default false,
  -- The weight after the weight rule.
  priority integer not null default 1,
  queue text not null default 'default',
  pool text not null default 'default_pool',
  pool_slots integer not null default 1,
  -- From build_lane().
  lane integer[] not null,
  retries integer not null default 0,
  retry_delay interval not null default '5 minutes',
  retry_backoff boolean not null default false,
  max_retry_delay interval,
  execution_timeout interval,
  needs_fresh_runner boolean not null default false,
  depends_on_past boolean not null default false,
  wait_for_downstream boolean not null default false,
  start_date timestamptz,
  end_date timestamptz,
  is_setup boolean not null default false,
  is_teardown boolean not null default false,
  -- False for a teardown without onFailureFailDagrun.
  decides_run boolean not null default true,
  -- Tasks that are mapped together, alone or as a group, share the key of one of them.
  scope_key integer,
  -- On the task whose key is the scope's, what it is mapped over:
  --   {"list": [...]} | {"taskId": "a", "key": "return_value", "path": ["field"]} | {"zip": [...]} | {"cross": [...]}
  expansion json,
  -- Tasks whose return value it reads. Small ones come with the claim, which saves a round trip.
  input_keys integer[] not null default '{}',
  -- How many edges lead here with is_direct, and with is_required.
  direct_count integer not null default 0,
  required_count integer not null default 0,
  -- The events that have a callback: success, failure, retry, skip.
  callbacks text[] not null default '{}',
  sla interval,
  -- The URIs of the assets that its success updates.
  outlets text[] not null default '{}',
  primary key (version_key, task_key)
);

create table edges (
  version_key integer not null,
  upstream_key integer not null,
  downstream_key integer not null,
  -- The author drew it, so it counts for the trigger rule.
  is_direct boolean not null default true,
  -- The upstream must have ended whatever the rule: a setup that the task relies on, or the list it is mapped over.
  is_required boolean not null default false,
  -- The upstream is a setup of this task, or one that this teardown undoes.
  is_setup boolean not null default false,
  -- Both ends are in one mapped group, so item i waits for item i alone.
  is_per_item boolean not null default false,
  label text,
  primary key (version_key, upstream_key, downstream_key)
);

create index on edges (version_key, downstream_key);
