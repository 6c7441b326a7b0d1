-- A task's lane, given the groups around it: the key of its queue, then
-- (limit, partition, slots) for each limit that it needs, widest first. Sorted, lanes form a tree, so the claim steps
-- over everything behind a full limit at once. A partition of -1 stands for the run, and -2 for the task's key: see
-- lane_in_run() and lane_with_key(). Also stores the caps, which workers only read.
create or replace function millrace_engine.build_lane(dag_id text, dag_cap integer, groups jsonb, task task_limits)
returns integer[]
language plpgsql as $$
declare
  task_name text := json_build_array(dag_id, task.task_id);
  lane integer[] := array[
    limit_key_of('queue', task.queue) + task.is_in_pod::integer * pod_lane_bit(),
    limit_key_of('pool', task.pool), 0, task.pool_slots];
  part jsonb;
begin
  for n in 0 .. jsonb_array_length(task.other_pools) - 1 loop
    part := task.other_pools -> n;
    lane := lane || array[limit_key_of('pool', part ->> 'name'), 0, (part ->> 'slots')::integer];
  end loop;
  lane := lane || store_cap('dag', dag_id, 0, dag_cap);
  for n in 0 .. coalesce(jsonb_array_length(groups), 0) - 1 loop
    part := groups -> n;
    lane := lane || store_cap('group', json_build_array(dag_id, part ->> 'groupId')::text, -1, (part ->> 'maxActiveTasks')::integer);
  end loop;
  return lane
    || store_cap('task', task_name, 0, task.cap,
      (task.rate ->> 'starts')::integer, (task.rate ->> 'perMs')::float8 * interval '1 ms')
    || store_cap('task_in_run', task_name, -1, task.cap_in_run)
    || store_cap('key', task_name, -2, (task.per_key ->> 'max')::integer);
end $$;
