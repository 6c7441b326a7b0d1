-- Lanes whose queue and executor nobody claims from.
create or replace function millrace_engine.check_queues() returns setof problem
language sql as $$
  select case w.executor when 'local' then 'unserved_queue' else 'unserved_executor' end, l.name,
    format('%s tasks wait on the queue %L, which no live worker serves', w.tasks, l.name)
      || case w.executor when 'local' then '' else format(' with the executor %L', w.executor) end,
    format('Start `millrace worker` with that name in --queues, and %s in --executors', w.executor), null::integer, true
  from limits l
  join (
    select q.queue_key % pod_lane_bit() as limit_key, executor_of_lane(array[q.queue_key]) as executor, q.tasks
    from (select lane[1] as queue_key, count(*) as tasks from ready where lane[1] > 0 group by 1) q
    where not exists (select from workers_of_lane(array[q.queue_key]))
  ) w using (limit_key)
$$;
