-- Lanes that a pool blocks until someone acts. One that is merely full is at work.
create or replace function millrace_engine.check_pools() returns setof problem
language sql as $$
  with waiting as (
    select p.limit_key, p.slots, sum(q.tasks) as tasks
    from (select lane, count(*) as tasks from ready where lane[1] > 0 group by 1) q cross join lane_limits(q.lane) p
    join limits l on l.limit_key = p.limit_key and l.kind = 'pool'
    group by 1, 2
  ), held as (
    select p.limit_key, sum(p.slots) as slots from attempts a cross join lane_limits(a.lane) p group by 1
  )
  select 'missing_pool', p.name,
    format('%s tasks wait for the pool %L, which does not exist', sum(w.tasks), p.name),
    format('select millrace.set_pool(%L, %s)', p.name, max(w.slots)), null::integer, true
  from limits p join waiting w using (limit_key) where not p.is_defined group by p.name
  union all
  select 'pool_too_small', p.name,
    format('%s tasks need up to %s slots of the pool %L, which has %s', sum(w.tasks), max(w.slots), p.name, p.capacity),
    format('select millrace.set_pool(%L, %s)', p.name, max(w.slots)), null, true
  from limits p join waiting w using (limit_key) where p.is_defined and w.slots > p.capacity group by p.name, p.capacity
  union all
  select 'pool_over_size', p.name,
    format('The pool %L has %s slots, and %s are still in use', p.name, p.capacity, h.slots),
    'None is needed: no more tasks start there until enough have ended', null, true
  from limits p join held h using (limit_key) where p.kind = 'pool' and p.is_defined and h.slots > p.capacity
$$;
