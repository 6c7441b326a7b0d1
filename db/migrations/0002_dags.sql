-- The bytes of every stored file, once however many bundles hold it.
create table contents (
  content_hash text collate "C" primary key,
  is_text boolean not null,
  content bytea not null
);

-- A DAG file's code with all that it needs, named by the hash of those. The file's DAGs share it.
create table bundles (
  bundle_hash text collate "C" primary key constraint hash_is_a_safe_folder_name check (bundle_hash ~ '^[0-9a-f]+$'),
  -- Here and below, relative to the DAGs folder.
  filename text not null,
  stored_at timestamptz not null
);

-- code: what runners evaluate. source: what the author wrote. data: what is unpacked for tasks.
create type file_role as enum ('code', 'source', 'data');

create table bundle_files (
  bundle_hash text collate "C" not null references bundles on delete cascade,
  role file_role not null,
  path text not null,
  content_hash text collate "C" not null references contents,
  is_executable boolean not null,
  primary key (bundle_hash, role, path),
  constraint data_stays_in_its_folder check (role <> 'data' or path !~ '^/|(^|/)\.')
);

create index on bundle_files (content_hash);

-- What the schedulers of one machine last published from one folder. They publish only what differs from it.
create table seen_files (
  host text not null,
  folder text not null,
  filename text not null,
  -- The JSON of a Reading (worker/loader/reading.ts).
  reading json not null,
  published_ids text[] not null,
  -- The DAG ids that another file held.
  refused_ids text[] not null,
  seen_at timestamptz not null,
  primary key (folder, host, filename)
);

create table import_errors (
  filename text primary key,
  message text not null,
  -- The file that `line` is in, which may be one that `filename` imports.
  source text,
  line integer,
  stack text,
  reported_at timestamptz not null
);

create type overlap_policy as enum ('queue', 'skip', 'replace');

create table dags (
  dag_key integer generated always as identity primary key,
  dag_id text not null unique,
  -- The version that new runs get.
  version_key integer,
  is_paused boolean not null default false,
  -- Its file no longer defines it: it stops firing and keeps its history.
  is_removed boolean not null default false,
  max_active_runs integer not null default 16 constraint some_run_may_start check (max_active_runs > 0),
  created_at timestamptz not null,
  -- The file that holds the id, or last held it.
  filename text,
  overlap overlap_policy not null default 'queue',
  -- Its limitPerKey: see key_value().
  key_path text[],
  max_runs_per_key integer,
  constraint limit_per_key_is_whole check ((key_path is null) = (max_runs_per_key is null))
);

create index on dags (filename);

create table dag_versions (
  version_key integer generated always as identity primary key,
  dag_key integer not null references dags on delete cascade,
  version_number integer not null,
  -- What the scheduler plans from: the JSON of a ScheduleSpec (worker/sdk/schedule.ts).
  schedule jsonb not null default '{}',
  run_timeout interval,
  -- When its runs count as late. Null when they never do.
  alarms jsonb,
  -- The events that have a callback: success, failure, late.
  callbacks text[] not null default '{}',
  -- Whether any task has dependsOnPast or waitForDownstream, a start or end date, or an sla.
  depends_on_past boolean not null default false,
  has_dated_tasks boolean not null default false,
  has_slas boolean not null default false,
  created_at timestamptz not null,
  -- A load that gives the same bundle and the same graph makes no new version.
  bundle_hash text collate "C" references bundles,
  graph_hash text,
  line integer,
  max_active_tasks integer,
  owner text,
  tags text[] not null default '{}',
  description text,
  -- The JSON of Docs, and lists of GraphParam and GraphGroup (worker/sdk/graph.ts).
  docs jsonb not null default '{}',
  params json not null default '[]',
  task_groups jsonb not null default '[]',
  -- Those of the params that a run could get wrong. Null when there are none.
  param_rules jsonb,
  unique (dag_key, version_number)
);

create index on dag_versions (bundle_hash);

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
  -- It needs several slots at once, so smaller tasks could pass it for ever: see reserve_for_overtaken().
  is_wide boolean not null default false,
  -- Its limitPerKey: see key_value().
  key_path text[],
  retries integer not null default 0,
  lost_worker_retries integer not null default 0,
  -- The groups around it that are retried as a unit, innermost first, and those that it comes straight after.
  retry_groups text[] not null default '{}',
  after_groups text[] not null default '{}',
  retry_delay interval not null default '5 minutes',
  retry_backoff boolean not null default false,
  max_retry_delay interval,
  execution_timeout interval,
  needs_fresh_runner boolean not null default false,
  -- The executorConfig of a task that runs in a pod. Null for any other.
  pod json,
  depends_on_past boolean not null default false,
  wait_for_downstream boolean not null default false,
  start_date timestamptz,
  end_date timestamptz,
  is_setup boolean not null default false,
  is_teardown boolean not null default false,
  -- See obstacle_of().
  may_wait boolean not null generated always as (depends_on_past or wait_for_downstream or is_teardown or retry_groups <> '{}') stored,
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
  -- The DAGs that it starts and waits for, where their ids are known at load. They may not exist.
  triggers_dag_id text,
  awaits_dag_id text,
  -- For people to read. The engine has the caps in the lane.
  max_active_tis_per_dag integer,
  max_active_tis_per_dagrun integer,
  -- Its pools, rateLimit and limitPerKey, where it has them.
  other_limits jsonb,
  group_id text,
  owner text,
  docs jsonb not null default '{}',
  primary key (version_key, task_key)
);

-- What build_lane() needs of a GraphTask (worker/sdk/graph.ts).
create type task_limits as (
  task_id text, queue text, is_in_pod boolean, pool text, pool_slots integer, other_pools jsonb,
  cap integer, cap_in_run integer, rate jsonb, per_key jsonb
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

-- The condition keeps it from look-ups by upstream task: see runs_in_order.
create index on edges (version_key, downstream_key) where downstream_key is not null;

create index tasks_that_name_a_dag on tasks (version_key) where coalesce(triggers_dag_id, awaits_dag_id) is not null;
