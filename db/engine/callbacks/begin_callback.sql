-- Counts a try of a callback that is still owed, and returns what a runner needs: `brief` is a CallbackBrief.
create or replace function millrace_engine.begin_callback(callback_key bigint)
returns table (try_number integer, run_key bigint, task_key integer, map_index integer, version_key integer, brief text)
language sql set search_path = millrace_engine, pg_temp as $$
  update callbacks c set tries = c.tries + 1
  from callbacks owed, lateral (
    select r.dag_key, r.run_id, r.run_type, r.conf, r.logical_date, r.data_interval_start, r.data_interval_end
    from runs r where r.run_key = owed.run_key
    union all
    -- A late run that had not been made.
    select a.dag_key, a.run_id, 'scheduled', '{}', a.logical_date, a.logical_date, a.interval_end
    from late_alarms a where a.alarm_key = owed.alarm_key and owed.run_key is null
  ) r join dags d using (dag_key)
  where owed.callback_key = begin_callback.callback_key and c.callback_key = owed.callback_key and c.state = 'queued'
  returning c.tries, c.run_key, c.task_key, c.map_index, c.version_key, json_build_object(
    'dagId', d.dag_id, 'runId', r.run_id, 'runType', r.run_type, 'conf', r.conf, 'logicalDate', r.logical_date,
    'dataIntervalStart', coalesce(r.data_interval_start, r.logical_date),
    'dataIntervalEnd', coalesce(r.data_interval_end, r.logical_date),
    'now', current_moment(), 'event', c.event, 'taskId', (select n.task_id from task_names n where n.task_key = c.task_key),
    'mapIndex', c.map_index, 'tryNumber', c.try_number, 'state', c.subject_state, 'error', c.subject_error,
    'savedState', c.saved_state, 'firstStartedAt', c.first_start_date
  )::text
$$;
