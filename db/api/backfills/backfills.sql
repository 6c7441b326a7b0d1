create or replace view millrace.backfills as
select
  b.backfill_key as backfill_id,
  d.dag_id,
  case
    when b.stage in ('dry_run', 'cancelled', 'failed') then b.stage::text
    when b.stage = 'fed' and n.queued + n.running = 0 then 'completed'
    when b.is_paused then 'paused'
    when b.stage = 'planning' then 'planning'
    else 'running'
  end as state,
  b.from_date,
  b.to_date,
  n.total,
  n.pending,
  n.queued,
  n.running,
  n.succeeded,
  n.failed,
  n.kept,
  b.max_active_runs,
  b.reprocess::text as reprocess_behavior,
  b.runs_backwards as run_backwards,
  b.is_dry_run as dry_run,
  (
    select array_agg(t.task_id order by t.task_id) from millrace_engine.task_names t
    where t.task_key = any (b.task_keys)
  ) as task_ids,
  b.conf,
  b.error,
  b.created_at,
  case
    when b.stage <> 'fed' then b.stopped_at
    when n.queued + n.running = 0 then greatest(b.stopped_at, n.last_end)
  end as ended_at
from millrace_engine.backfill_orders b
join millrace_engine.dags d on d.dag_key = b.dag_key,
lateral (
  select
    count(*)::integer as total,
    count(*) filter (where i.action is null or (b.is_dry_run and i.action in ('create', 'rerun')))::integer as pending,
    count(*) filter (where r.state = 'queued')::integer as queued,
    count(*) filter (where r.state = 'running')::integer as running,
    count(*) filter (where r.state = 'success')::integer as succeeded,
    count(*) filter (where r.state = 'failed')::integer as failed,
    count(*) filter (
      where i.action = 'already_exists' or (b.is_dry_run and i.action = 'in_flight')
    )::integer as kept,
    max(r.end_date) as last_end
  from millrace_engine.backfill_items i
  left join millrace_engine.runs r on r.run_key = i.run_key and i.action <> 'already_exists' and not b.is_dry_run
  where i.backfill_key = b.backfill_key
) n;

comment on view millrace.backfills is
  'Backfills and their progress. state is planning, running, paused, completed, cancelled, failed or dry_run. Of the total intervals, pending have yet to get their turn, and kept had a run that was left alone.';
