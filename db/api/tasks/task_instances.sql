-- Subqueries stand in for some joins: PostgreSQL reorders at most eight tables, and people join this to dag_runs.
create or replace view millrace.task_instances as
select r.dag_id, r.run_id, n.task_id, ti.map_index, nullif(ti.state, 'none')::text as state, ti.try_number,
  t.pool, ti.start_date, ti.end_date, ti.error, ti.end_date - ti.start_date as duration, r.logical_date,
  max_tries(ti.cleared_tries, ti.lost_tries, t.retries, t.lost_worker_retries) as max_tries,
  t.operator, t.queue, t.pool_slots, t.priority as priority_weight,
  ti.process_key as worker_id,
  (select w.due_at from waits w where (w.run_key, w.task_key, w.map_index) = (ti.run_key, ti.task_key, ti.map_index)) as wakes_at,
  (select o.note from notes o where (o.run_key, o.task_key, o.map_index) = (ti.run_key, ti.task_key, ti.map_index)) as note,
  (select v.version_number from dag_versions v where v.version_key = r.version_key) as dag_version,
  (
    select f.fields::jsonb from rendered_fields f
    where (f.run_key, f.task_key, f.map_index, f.try_number) = (ti.run_key, ti.task_key, ti.map_index, ti.try_number)
  ) as rendered_fields,
  r.run_key as run_number, r.state_name as run_state, r.end_date as run_end_date,
  case when t.pod is not null then 'kubernetes' when t.task_key is not null then 'local' end as executor
from runs r
-- greatest() rules out a merge join, which would read the task instances of runs that are hidden or filtered out.
join task_instances ti on ti.run_key = greatest(r.run_key)
-- Every row has a name, and its DAG only serves to find a task by name. Under an inner join or =, the planner would
-- expect that to drop nearly all rows, and read the whole history rather than stop at a limit.
left join task_names n on n.task_key = ti.task_key and n.dag_key between r.dag_key and r.dag_key
left join tasks t on t.version_key = r.version_key and t.task_key = ti.task_key;

comment on view millrace.task_instances is 'Each task of each run, with its latest try. A mapped task has a row for each item.';
comment on column millrace.task_instances.map_index is 'The item''s position, from 0. -1 if the task is not mapped, or not yet.';
comment on column millrace.task_instances.state is
'Null while it waits for other tasks, then queued, running, deferred, up_for_retry or restarting, and at last success, failed, upstream_failed or skipped.';
comment on column millrace.task_instances.max_tries is 'The number of the last try that it may make.';
comment on column millrace.task_instances.wakes_at is 'When a task that is deferred or up for retry goes on.';
comment on column millrace.task_instances.dag_version is 'The version of the code that its run is on.';
comment on column millrace.task_instances.rendered_fields is 'The options that held templates, as its latest try rendered them.';
comment on column millrace.task_instances.run_state is 'Its run''s state. Filter on this or logical_date too, and a search across DAGs reads only those runs.';
comment on column millrace.task_instances.run_end_date is 'When its run ended. Null while that is queued or running.';
comment on column millrace.task_instances.executor is 'local or kubernetes.';
comment on column millrace.task_instances.try_number is 'Of its latest try, from 1. It is 0 before the first.';
comment on column millrace.task_instances.priority_weight is 'After the weight rule has been applied. Higher goes first.';
