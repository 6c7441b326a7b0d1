create or replace view millrace.workers as
select p.process_key as worker_id, p.role::text, p.state::text, p.hostname, p.pid, p.slots, p.queues,
  (select count(*) from attempts a where a.process_key = p.process_key)::integer as running_tasks,
  p.started_at, p.renewed_at as last_heartbeat, p.ended_at,
  (select min(d.requested_at) from drain_requests d where d.process_key = p.process_key) as drain_requested_at,
  is_fresh(p) as is_fresh, p.executors
from processes p;

comment on view millrace.workers is 'Workers and schedulers, past and present.';
comment on column millrace.workers.state is 'alive, stopped, or lost when its lease ended unrenewed.';
comment on column millrace.workers.queues is 'Null is every queue.';
comment on column millrace.workers.executors is 'Whose tasks a worker takes: local, kubernetes or both.';
comment on column millrace.workers.drain_requested_at is 'When drain_worker() was called for it. It is draining while it is still alive.';
comment on column millrace.workers.is_fresh is 'It is alive, and its last heartbeat is less than half a lease old.';
comment on column millrace.workers.slots is 'How many tasks it may run at once.';
