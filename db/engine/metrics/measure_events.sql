-- What happened after `since` and up to `until`. It reads only the runs that are live or have ended since, so its cost
-- does not grow with the history.
create or replace function millrace_engine.measure_events(since timestamptz, until timestamptz) returns setof measurement
language sql stable as $$
  with recent as materialized (
    -- A queued run has unfinished tasks only if it has run before.
    select * from runs r where r.state in ('queued', 'running') and (r.state = 'running' or r.unfinished > 0)
    union all
    select * from runs r where r.end_date > since
  ), tries as (
    select r.dag_key, try.*, jsonb_build_object('task_id', n.task_id) as labels
    from recent r cross join lateral (
      select task_key, version_key, state, start_date, end_date from past_tries
      where run_key = r.run_key and end_date > since
      union all
      select task_key, version_key, state, start_date, end_date from task_instances
      where run_key = r.run_key and process_key is not null and greatest(start_date, end_date) > since
      offset 0
    ) try
    join task_names n on n.task_key = try.task_key
  )
  select 'ti.start', dag_key, labels, 1::float8 from tries where start_date > since and start_date <= until
  union all
  select m.name, try.dag_key, m.labels, m.value
  from tries try
  left join tasks t on (t.version_key, t.task_key) = (try.version_key, try.task_key)
  cross join lateral (
    select case when try.state = 'success' then 'successes' when try.state in ('failed', 'up_for_retry') then 'failures' end
  ) o (outcome)
  cross join lateral (values
    ('ti.finish', try.labels || jsonb_build_object('state', replace(try.state::text, 'up_for_retry', 'failed')), 1),
    ('task.duration', try.labels, date_part('epoch', try.end_date - try.start_date)),
    ('ti_' || o.outcome, '{}', 1),
    ('operator_' || o.outcome, jsonb_build_object('operator', coalesce(t.operator, '')), 1)
  ) m (name, labels, value)
  where try.end_date > since and try.end_date <= until and m.name is not null
  union all
  select 'dagrun.duration.' || r.state, r.dag_key, '{}', date_part('epoch', r.end_date - coalesce(r.start_date, r.end_date))
  from recent r where r.end_date <= until
  union all
  select 'dagrun.schedule_delay', r.dag_key, '{}', greatest(0, date_part('epoch', r.start_date - r.data_interval_end))
  from recent r
  where r.run_type = 'scheduled' and r.start_date > since and r.start_date <= until
    -- A run that was cleared is not late.
    and not exists (select from past_tries p where p.run_key = r.run_key and p.start_date < r.start_date)
  union all
  select 'dag.callback_exceptions', v.dag_key, '{}', 1
  from callbacks c join dag_versions v using (version_key)
  where c.state = 'failed' and c.ended_at > since and c.ended_at <= until
  union all
  select 'late_alarms.raised', a.dag_key, jsonb_build_object('kind', a.kind), 1
  from late_alarms a where a.raised_at > since and a.raised_at <= until
  union all
  select 'scheduler_heartbeat', null, '{}', 1
$$;
