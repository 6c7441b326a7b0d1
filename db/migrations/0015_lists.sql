-- For the view task_instances.
create index on task_names (task_id, dag_key);

-- How many task instances ended runs have in each state, so that no total has to read them. See count_instances().
-- A run's rows here outlast it, until the next count takes them off the totals.
create table instance_totals (
  dag_key integer not null,
  task_key integer not null,
  state task_state not null,
  count bigint not null,
  primary key (dag_key, task_key, state)
) with (fillfactor = 70);

-- What each run has added to the totals.
create table counted_runs (
  run_number bigint primary key,
  dag_key integer not null,
  task_keys integer[] not null,
  states task_state[] not null,
  counts integer[] not null,
  -- The durations of its first and last task instance in that order, which puts null last.
  shortest interval,
  longest interval
);

-- For runs_by_task_duration().
create index counted_runs_by_shortest on counted_runs (dag_key, shortest, run_number);
create index counted_runs_by_longest on counted_runs (dag_key, longest, run_number);

-- The runs for which the totals may be wrong: new, changed since they ended, or deleted.
-- Rows are only added and have no index, so an open transaction blocks nobody.
create table uncounted_runs (
  run_number bigint not null,
  dag_key integer not null
) with (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

insert into uncounted_runs select run_key, dag_key from runs;

-- For dag_runs, latest started and longest first.
create index runs_by_start on runs (start_date);
create index runs_by_duration on runs ((end_date - start_date));
