create or replace view millrace.health as
with waiting as (
  select lane[1] as queue_key, lane[2] as pool_key, lane[4] as slots, count(*) as tasks
  from ready where lane[1] > 0 group by 1, 2, 3
), pools as (
  select l.*, coalesce((select sum(a.lane[4]) from attempts a where a.lane[2] = l.limit_key), 0) as used
  from limits l where l.kind = 'pool'
)
select * from (
select 'missing_pool' as problem, p.name as subject,
  format('%s tasks wait for the pool %L, which does not exist', sum(w.tasks), p.name) as detail,
  format('select millrace.set_pool(%L, 1)', p.name) as remedy
from pools p join waiting w on w.pool_key = p.limit_key where not p.is_defined group by p.name
union all
select 'pool_too_small', p.name,
  format('%s tasks need up to %s slots of the pool %L, which has %s', sum(w.tasks), max(w.slots), p.name, p.capacity),
  format('select millrace.set_pool(%L, %s)', p.name, max(w.slots))
from pools p join waiting w on w.pool_key = p.limit_key where p.is_defined and w.slots > p.capacity group by p.name, p.capacity
union all
select 'pool_over_size', p.name,
  format('The pool %L has %s slots, and %s are still in use', p.name, p.capacity, p.used),
  'None is needed: no more tasks start there until enough have ended'
from pools p where p.is_defined and p.used > p.capacity
union all
select 'unserved_queue', l.name,
  format('%s tasks wait on the queue %L, which no live worker serves', sum(w.tasks), l.name),
  'Start `millrace worker` with that name in --queues'
from limits l join waiting w on w.queue_key = l.limit_key
where not exists (
  select from processes p where p.state = 'alive' and p.role = 'worker' and l.name = any (coalesce(p.queues, array[l.name]))
)
group by l.name
union all
select 'no_' || role, role::text, format('No %s is running', role), format('Start `millrace %s`', role)
from unnest(enum_range(null::process_role)) roles (role)
where not exists (select from processes p where p.state = 'alive' and p.role = roles.role)
union all
select 'stale_' || p.role, format('%s (pid %s)', p.hostname, p.pid),
  format('Its last heartbeat was at %s', p.renewed_at),
  'If it is dead, its tasks are tried again when its lease ends'
from processes p where p.state = 'alive' and p.renewed_at < current_moment() - p.lease / 2
) problems where (select may('read_system'));

comment on view millrace.health is 'What is wrong now, a row for each problem, with what to do. It is empty when all is well.';
