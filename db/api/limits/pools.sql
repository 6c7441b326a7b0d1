-- A barrier, since `limits` also holds the names of DAGs, which a filter of the caller's must not get to see.
create or replace view millrace.pools with (security_barrier) as
with waiting as (
  select p.limit_key, sum(p.slots * q.tasks) as slots
  from (select lane, count(*) as tasks from ready group by 1) q cross join lane_limits(q.lane) p group by 1
), held as (
  select p.limit_key, sum(p.slots) as slots from attempts a cross join lane_limits(a.lane) p group by 1
)
select l.name, l.capacity as slots, coalesce(held.slots, 0)::integer as running_slots,
  coalesce(waiting.slots, 0)::integer as queued_slots,
  case when l.capacity is not null then greatest(0, l.capacity - coalesce(held.slots, 0))::integer end as open_slots,
  l.description, l.rate_starts, l.rate_period
from limits l
left join held using (limit_key)
left join waiting using (limit_key)
where l.kind = 'pool' and l.is_defined and (select may('read_pools'));

comment on view millrace.pools is 'Pools, and how much of each is in use. Change them with set_pool() and delete_pool().';
comment on column millrace.pools.slots is 'Null is unlimited.';
comment on column millrace.pools.queued_slots is 'The slots that queued tasks are waiting for.';
comment on column millrace.pools.open_slots is 'The slots that no running task holds. Null is unlimited.';
comment on column millrace.pools.rate_starts is 'How many tasks may start within any rate_period. Null is any number. See set_pool_rate().';
