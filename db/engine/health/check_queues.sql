-- Lanes whose queue and executor nobody claims from.
create or replace function millrace_engine.check_queues() returns setof problem
language sql as $$
  select case w.executor when 'local' then 'unserved_queue' else 'unserved_executor' end, l.name,
    format('%s tasks wait on the queue %L, which no live worker serves', w.tasks, l.name)
      || case w.executor when 'local' then '' else format(' with the executor %L', w.executor) end,
    format('Start `millrace worker` with that name in --queues, and %s in --executors', w.executor), null::integer, true
  from limits l
  join (
    select lane[1] % pod_lane_bit() as limit_key, executor_of_lane(lane) as executor, count(*) as tasks
    from ready where lane[1] > 0 group by 1, 2
  ) w using (limit_key)
  where not exists (
    select from processes p
    where p.state = 'alive' and p.role = 'worker' and l.name = any (coalesce(p.queues, array[l.name]))
      and w.executor = any (p.executors)
      and not exists (select from drain_requests d where d.process_key = p.process_key)
  )
$$;
