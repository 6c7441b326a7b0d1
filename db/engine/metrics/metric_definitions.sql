-- Every metric, by the name that Airflow gives it where there are tags. Plain StatsD has none, so there
-- it goes by each of `dotted_names`, in which {label} stands for a label's value.
-- `permission` is what it takes to see all of it. What is about one DAG is also for those who see that DAG.
create or replace function millrace_engine.metric_definitions()
returns table (name text, kind text, permission text, dotted_names text[], help text)
language sql immutable as $$
  select name, kind, permission, string_to_array(coalesce(dotted_names, name), ' '), help from (values
    ('ti.start', 'counter', 'read_dags', 'ti.start ti.start.{dag_id}.{task_id}', 'Tries that started'),
    ('ti.finish', 'counter', 'read_dags', 'ti.finish ti.finish.{dag_id}.{task_id}.{state}', 'Tries that ended'),
    ('ti_successes', 'counter', 'read_dags', null, 'Tries that succeeded'),
    ('ti_failures', 'counter', 'read_dags', null, 'Tries that failed'),
    ('operator_successes', 'counter', 'read_dags', 'operator_successes operator_successes_{operator}', 'Tries that succeeded, by operator'),
    ('operator_failures', 'counter', 'read_dags', 'operator_failures operator_failures_{operator}', 'Tries that failed, by operator'),
    ('dag.callback_exceptions', 'counter', 'read_dags', null, 'Callbacks that gave up'),
    ('late_alarms.raised', 'counter', 'read_dags', 'late_alarms.raised late_alarms.raised.{dag_id}.{kind}', 'Alarms that were raised for late runs'),
    ('scheduler_heartbeat', 'counter', 'read_system', null, 'Rises while any scheduler runs'),

    ('task.duration', 'timer', 'read_dags', 'task.duration dag.{dag_id}.{task_id}.duration', 'From the start of a try to its end'),
    ('dagrun.duration.success', 'timer', 'read_dags', 'dagrun.duration.success dagrun.duration.success.{dag_id}', 'How long runs that succeeded took'),
    ('dagrun.duration.failed', 'timer', 'read_dags', 'dagrun.duration.failed dagrun.duration.failed.{dag_id}', 'How long runs that failed took'),
    ('dagrun.schedule_delay', 'timer', 'read_dags', 'dagrun.schedule_delay dagrun.schedule_delay.{dag_id}', 'From the end of a scheduled run''s interval to its start'),

    ('ti.running', 'gauge', 'read_dags', 'ti.running ti.running.{queue}.{dag_id}.{task_id}', 'Task instances that are running'),
    ('ti.queued', 'gauge', 'read_dags', 'ti.queued ti.queued.{queue}.{dag_id}.{task_id}', 'Task instances that wait for a slot'),
    ('ti.deferred', 'gauge', 'read_dags', 'ti.deferred ti.deferred.{queue}.{dag_id}.{task_id}', 'Task instances that are deferred'),
    ('scheduler.dagruns.running', 'gauge', 'read_dags', null, 'Runs that are running'),
    ('scheduler.dagruns.queued', 'gauge', 'read_dags', null, 'Runs that wait to start'),
    ('late_alarms.open', 'gauge', 'read_dags', 'late_alarms.open late_alarms.open.{dag_id}.{kind}', 'Alarms whose runs are still late'),
    ('dagbag_size', 'gauge', 'read_dags', null, 'DAGs that a file defines'),
    ('dag_processing.import_errors', 'gauge', 'read_dags', null, 'DAG files that fail to load'),
    ('pool.open_slots', 'gauge', 'read_pools', 'pool.open_slots.{pool_name}', 'Free slots of a pool that has a size'),
    ('pool.running_slots', 'gauge', 'read_pools', 'pool.running_slots.{pool_name}', 'Slots of a pool that are in use'),
    ('pool.queued_slots', 'gauge', 'read_pools', 'pool.queued_slots.{pool_name}', 'Slots of a pool that tasks wait for'),
    ('executor.open_slots', 'gauge', 'read_system', null, 'Free slots of all live workers'),
    ('executor.running_tasks', 'gauge', 'read_system', null, 'Tries that workers hold'),
    ('executor.queued_tasks', 'gauge', 'read_system', null, 'Task instances that wait for a slot'),
    ('processes.alive', 'gauge', 'read_system', 'processes.alive.{role}', 'Workers and schedulers with a fresh heartbeat'),
    ('health.problems', 'gauge', 'read_system', 'health.problems health.problems.{problem}', 'Rows of millrace.health')
  ) d (name, kind, permission, dotted_names, help)
$$;
