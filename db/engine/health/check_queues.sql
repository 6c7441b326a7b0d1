-- Lanes whose queue nobody claims from.
create or replace function millrace_engine.check_queues() returns setof problem
language sql as $$
  select 'unserved_queue', l.name,
    format('%s tasks wait on the queue %L, which no live worker serves', w.tasks, l.name),
    'Start `millrace worker` with that name in --queues', null::integer, true
  from limits l
  join (select lane[1] as limit_key, count(*) as tasks from ready where lane[1] > 0 group by 1) w using (limit_key)
  where not exists (
    select from processes p
    where p.state = 'alive' and p.role = 'worker' and l.name = any (coalesce(p.queues, array[l.name]))
      and not exists (select from drain_requests d where d.process_key = p.process_key)
  )
$$;
