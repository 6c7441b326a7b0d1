-- A task's lane: the key of its queue, then (limit, partition, slots) for each limit that it needs, widest first.
-- Sorted, lanes form a tree, so the claim steps over everything behind a full limit at once.
-- A partition of -1 stands for the run: see lane_in_run(). Also stores the caps, which workers only read.
create or replace function millrace_engine.build_lane(
  dag_id text, task_id text, queue text, is_in_pod boolean, pool text, pool_slots integer,
  dag_cap integer, task_cap integer, task_in_run_cap integer
) returns integer[]
language plpgsql as $$
declare
  lane integer[] := array[
    limit_key_of('queue', queue) + is_in_pod::integer * pod_lane_bit(), limit_key_of('pool', pool), 0, pool_slots];
  task_name text := json_build_array(dag_id, task_id);
  cap record;
begin
  for cap in
    select * from (values
      ('dag'::limit_kind, dag_id, dag_cap, 0),
      ('task', task_name, task_cap, 0),
      ('task_in_run', task_name, task_in_run_cap, -1)
    ) c (kind, name, capacity, partition)
  loop
    if cap.capacity is not null then
      lane := lane || array[limit_key_of(cap.kind, cap.name), cap.partition, 1];
    end if;
    update limits l set capacity = cap.capacity
    where l.kind = cap.kind and l.name = cap.name and l.capacity is distinct from cap.capacity;
  end loop;
  return lane;
end $$;
