create or replace view millrace.backfill_runs as
select
  i.backfill_key as backfill_id,
  d.dag_id,
  i.position,
  i.logical_date,
  i.logical_date as data_interval_start,
  i.interval_end as data_interval_end,
  i.action::text as action,
  r.run_id,
  r.state::text as state
from millrace_engine.backfill_items i
join millrace_engine.backfill_orders b on b.backfill_key = i.backfill_key
join millrace_engine.dags d on d.dag_key = b.dag_key
left join millrace_engine.runs r on r.run_key = i.run_key;

comment on view millrace.backfill_runs is
  'Each interval of a backfill or dry run, in order of position. action is create, rerun, already_exists or in_flight, and null until its turn comes.';
