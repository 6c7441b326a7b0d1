create type callback_state as enum ('queued', 'success', 'failed');

-- Added in the transaction of the state change, with that moment's facts, and run by a job.
create table callbacks (
  callback_key bigint generated always as identity primary key,
  run_key bigint not null,
  -- Null for a callback of the DAG itself.
  task_key integer,
  map_index integer not null,
  try_number integer not null,
  version_key integer not null,
  event text not null,
  subject_state text,
  subject_error text,
  -- For a kill: what the try had deferred with, until the callback ends, and what its jobKey was made from.
  saved_state json,
  first_start_date timestamptz,
  state callback_state not null default 'queued',
  tries integer not null default 0,
  error text,
  queued_at timestamptz not null,
  ended_at timestamptz,
  constraint only_an_ended_callback_has_an_end check ((state = 'queued') = (ended_at is null))
);

create index on callbacks (run_key);
create index on callbacks (run_key, task_key, map_index) where event = 'kill' and state = 'queued';

create table callback_log_chunks (
  callback_key bigint not null references callbacks on delete cascade,
  try_number integer not null,
  first_line integer not null,
  logged_at timestamptz not null,
  ages integer[] not null,
  lines text not null,
  primary key (callback_key, try_number, first_line)
);

create table sla_misses (
  run_key bigint not null,
  task_key integer not null,
  deadline timestamptz not null,
  primary key (run_key, task_key)
);

insert into job_names values ('run_callback'), ('check_slas');
