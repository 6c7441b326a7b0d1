-- Raises the alarms that are new, and queues onLate for the latest three of each DAG and kind, so that an outage or a
-- burst of runs floods nobody. The caller holds the row of late_progress. A DAG that is being deleted is left out.
create or replace function millrace_engine.raise_late_alarms(watched watched_dag[], moment timestamptz) returns void
language plpgsql as $$
declare
  most_calls constant integer := 3;
  callback_jobs job[];
begin
  with raised as (
    insert into late_alarms (dag_key, run_key, run_id, logical_date, interval_end, due_at, kind, deadline, raised_at, message)
    select r.dag_key, r.run_key, r.run_id, r.logical_date, r.interval_end, r.due_at, m.kind, m.deadline, moment,
      describe_lateness(w, r, m.kind, m.deadline, moment)
    from runs_to_judge(watched, moment) r join unnest(watched) w using (dag_key), missed_deadlines(w, r, moment) m,
      lateral (select from dags d where d.dag_key = r.dag_key and m.kind is not null for key share skip locked) kept
    where not exists (select from late_alarms a where (a.dag_key, a.run_id, a.kind) = (r.dag_key, r.run_id, m.kind))
    on conflict do nothing
    returning *
  ), ranked as (
    select a.*, row_number() over (alike order by a.deadline desc, a.alarm_key desc) as place, count(*) over alike as total
    from raised a window alike as (partition by a.dag_key, a.kind)
  ), queued as (
    insert into callbacks (
      run_key, alarm_key, map_index, try_number, version_key, event, subject_state, subject_error, queued_at
    )
    select a.run_key, a.alarm_key, -1, 0, v.version_key, 'late', (select r.state_name from runs r where r.run_key = a.run_key),
      a.message || case when a.place = 1 and a.total > most_calls
        then format(' %s runs are late in this way: see millrace.late_runs.', a.total) else '' end,
      moment
    from ranked a join unnest(watched) w using (dag_key) join dag_versions v using (version_key)
    where a.place <= most_calls and 'late' = any (v.callbacks)
    order by a.deadline
    returning callback_key
  )
  select array_agg(('run_callback', json_build_object('callbackKey', q.callback_key), null)::job) into callback_jobs from queued q;
  perform add_jobs(callback_jobs);
end $$;
