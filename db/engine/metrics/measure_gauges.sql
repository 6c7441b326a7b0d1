-- How things stand now, from the queue tables and the live runs. Nothing here reads the history.
create or replace function millrace_engine.measure_gauges() returns setof measurement
language plpgsql stable as $$
begin
  return query
    with active as (
      select a.name, a.task_key, r.version_key, count(*) as total
      from (
        select 'ti.running' as name, run_key, task_key from attempts
        union all select 'ti.queued', run_key, task_key from ready
        union all select 'ti.deferred', run_key, task_key from waits where kind = 'deferral'
      ) a
      cross join lateral (select r.version_key from runs r where r.run_key = a.run_key offset 0) r
      group by 1, 2, 3
    )
    select a.name, n.dag_key, jsonb_build_object('task_id', n.task_id, 'queue', coalesce(t.queue, '')), sum(a.total)::float8
    from active a
    join task_names n on n.task_key = a.task_key
    left join tasks t on (t.version_key, t.task_key) = (a.version_key, a.task_key)
    group by 1, 2, 3
    union all
    select 'scheduler.dagruns.' || s.state, d.dag_key, '{}', (
      select count(*) from runs r where (r.dag_key, r.state) = (d.dag_key, s.state) and r.state in ('queued', 'running')
    )
    from dags d, unnest('{queued,running}'::run_state[]) s (state) where not d.is_removed
    union all
    select 'late_alarms.open', a.dag_key, jsonb_build_object('kind', a.kind), count(*)
    from late_alarms a where a.closed_at is null group by a.dag_key, a.kind
    union all
    select m.name, null, jsonb_build_object('pool_name', p.name), m.value
    from millrace.pools p, lateral (values
      ('pool.open_slots', p.open_slots), ('pool.running_slots', p.running_slots), ('pool.queued_slots', p.queued_slots)
    ) m (name, value)
    where m.value is not null
    union all
    select 'processes.alive', null, jsonb_build_object('role', r.role),
      (select count(*) from processes p where p.state = 'alive' and p.role = r.role and is_fresh(p))
    from unnest(enum_range(null::process_role)) r (role)
    union all
    select 'health.problems', null, jsonb_build_object('problem', p.problem), count(*) from find_problems() p group by p.problem
    union all
    select m.name, null, '{}', m.value from (values
      ('dagbag_size', (select count(*) from dags d where not d.is_removed)),
      ('dag_processing.import_errors', (select count(*) from import_errors)),
      ('executor.running_tasks', (select count(*) from attempts)),
      ('executor.queued_tasks', (select count(*) from ready)),
      ('executor.open_slots', (
        select coalesce(sum(greatest(0, p.slots - (select count(*) from attempts a where a.process_key = p.process_key))), 0)
        from processes p where p.state = 'alive' and p.role = 'worker' and is_fresh(p)
      ))
    ) m (name, value);
end $$;
