-- When each task with an sla is due: counted from the end of a scheduled run's interval, or else from the trigger.
-- A backfill is late by nature, so it has none.
create or replace function millrace_engine.sla_deadlines(run_key bigint)
returns table (task_key integer, deadline timestamptz, has_callback boolean)
language sql stable as $$
  select t.task_key, case r.run_type when 'scheduled' then r.data_interval_end else r.queued_at end + t.sla,
    'sla_miss' = any (t.callbacks)
  from runs r
  cross join lateral (select * from tasks t where t.version_key = r.version_key and t.sla is not null offset 0) t
  where r.run_key = sla_deadlines.run_key and r.backfill_key is null
$$;
