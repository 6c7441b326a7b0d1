-- Apart from processes, and with no key to wait on, so that an open transaction holds up no lease.
create table drain_requests (
  process_key integer not null,
  requested_at timestamptz not null
);

-- The runs of a DAG's intervals up to here may have been cleaned away. Rows are added, not changed, so nobody waits.
create table cleaned_intervals (
  dag_key integer not null,
  until timestamptz not null
);

create index on cleaned_intervals (dag_key, until);

-- What a health check finds. dag_key is set when it is about one DAG.
create type problem as (problem text, subject text, detail text, remedy text, dag_key integer, stops_work boolean);

create index on callbacks (ended_at) where state = 'failed';

-- The state as dag_runs shows it. A cast could use no index or statistics, and nor could an enum under row security.
alter table runs add column state_name text not null generated always as (
  case state when 'queued' then 'queued' when 'running' then 'running' when 'success' then 'success' else 'failed' end
) stored;

create index unsuccessful_runs on runs (state_name, logical_date) where state_name <> 'success';
create index latest_runs on runs (logical_date);
-- For dag_runs. As with runs_in_order, the condition keeps them from queries that name no DAG.
create index latest_runs_of_dag on runs (dag_id, logical_date, run_key) where dag_id is not null;
create unique index runs_by_name on runs (dag_id, run_id) where dag_id is not null;
-- Where one DAG has nearly all runs, the measured count would send a search for another's through latest_runs.
alter table runs alter dag_id set (n_distinct = 100);
