-- Events are written by workers and inside applications' own transactions. So that neither ever waits,
-- writers only insert, and what they insert has no foreign key to lock.

create table asset_updates (
  event_key bigint generated always as identity primary key,
  uri text collate "C" not null,
  extra json not null,
  emitted_at timestamptz not null,
  -- The task instance that emitted it, and its run's interval. Null for an application's event.
  dag_key integer,
  run_key bigint,
  task_key integer,
  map_index integer,
  interval_start timestamptz,
  interval_end timestamptz
);

create index on asset_updates (uri, event_key);

-- The assets in the schedule of each DAG that isn't removed.
create table asset_subscriptions (
  uri text collate "C" not null,
  dag_key integer not null references dags on delete cascade,
  -- From the DAG's start date to its end date.
  during tstzrange not null,
  primary key (uri, dag_key)
);

create index on asset_subscriptions (dag_key);

-- An event that a DAG has yet to consume. Deleting the row is what consumes it, whatever the order of commits.
create table asset_deliveries (
  dag_key integer not null,
  uri text collate "C" not null,
  event_key bigint not null,
  primary key (dag_key, uri, event_key)
);

create table consumed_events (
  run_key bigint not null references runs on delete cascade,
  event_key bigint not null,
  primary key (run_key, event_key)
);

create index on consumed_events (event_key);
