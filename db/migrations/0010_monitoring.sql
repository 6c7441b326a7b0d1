-- One value of a metric. dag_key is set when it is about one DAG. For a timer, the value is in seconds.
create type measurement as (name text, dag_key integer, labels jsonb, value float8);

-- One row: how far the counters have counted.
create table metric_progress (
  tallied_until timestamptz,
  -- The gauges that StatsD last got, since it must be told of one that has gone back to zero.
  sent_gauges jsonb not null default '[]'
);

insert into metric_progress default values;

-- Counters and timers. They outlive the runs that they counted, so cleaning never makes one fall.
create table metric_totals (
  name text not null,
  -- 0 when it is about no DAG.
  dag_key integer not null,
  labels jsonb not null,
  count bigint not null,
  sum float8 not null,
  primary key (name, dag_key, labels)
) with (fillfactor = 70);

create index recently_ended_runs on runs (end_date) where end_date is not null;

-- A stretch of one try's log that is archived, or on its way. The row comes first and goes last, so that
-- no crash leaves an object that nothing knows of.
create table log_parts (
  part_id uuid primary key default gen_random_uuid(),
  -- Null once the run is deleted, until the object is too.
  run_key bigint,
  task_key integer not null,
  map_index integer not null,
  try_number integer not null,
  first_line integer not null,
  last_line integer not null,
  -- Where it is, and the connection that reaches it. They are kept here, so that the setting may change.
  url text,
  conn_id text,
  -- Its lines have left log_chunks.
  is_stored boolean not null default false,
  -- Until then it is a scheduler's, or rests after an error.
  claimed_until timestamptz not null default '-infinity',
  error text,
  constraint stored_part_has_a_place check (url is not null or not is_stored)
);

create unique index on log_parts (run_key, task_key, map_index, try_number, first_line);
create index unsettled_log_parts on log_parts (claimed_until) where not is_stored or run_key is null;
