-- Each stored count and queue row that differs from what the task instances' states say, in one snapshot.
with live as (
  select r.run_key, r.dag_id || ' ' || r.run_id as name, r.version_key, r.unfinished
  from millrace_engine.runs r where r.state = 'running'
), instances as (
  select ti.*, live.name, live.version_key as run_version_key,
    ti.state not in ('success', 'failed', 'upstream_failed', 'skipped') as is_open
  from live join millrace_engine.task_instances ti using (run_key)
), by_task as (
  select run_key, task_key, count(*) filter (where is_open) as open from instances group by 1, 2
), counts (name, what, stored, recounted) as (
  select live.name, 'unfinished tasks', live.unfinished, coalesce(sum(t.open), 0)
  from live left join by_task t using (run_key) group by live.run_key, live.name, live.unfinished
  union all
  select live.name, 'unfinished items of task ' || m.task_key, m.unfinished, t.open
  from live join millrace_engine.mapped_tasks m using (run_key) left join by_task t using (run_key, task_key)
  union all
  select i.name, 'pending upstream tasks of task ' || i.task_key, i.direct_pending, (
    select count(*) from millrace_engine.edges e join by_task t on t.run_key = i.run_key and t.task_key = e.upstream_key
    where e.version_key = i.run_version_key and e.downstream_key = i.task_key and e.is_direct and t.open > 0
  )
  from instances i where i.state = 'none'
  union all
  select coalesce(min(name), 'run ' || run_key), format('%s rows of task %s[%s]', state, task_key, map_index),
    count(*) filter (where name is null), count(name)
  from (
    select run_key, task_key, map_index, 'queued' as state, null as name from millrace_engine.ready
    union all
    select run_key, task_key, map_index, 'running', null from millrace_engine.attempts where not is_revoked
    union all
    select run_key, task_key, map_index, case kind when 'retry' then 'up_for_retry' else 'deferred' end, null
    from millrace_engine.waits where kind in ('retry', 'deferral')
    union all
    select run_key, task_key, map_index, state::text, name from instances
    where state in ('queued', 'running', 'up_for_retry', 'deferred')
  ) sides
  group by run_key, task_key, map_index, state
)
select format('%s: %s are %s, but a recount gives %s', name, what, stored, recounted) as message
from counts where stored is distinct from recounted
