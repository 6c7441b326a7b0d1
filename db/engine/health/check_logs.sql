create or replace function millrace_engine.check_logs() returns setof problem
language sql as $$
  select c.problem, 'task_logs', format(c.detail, pg_size_pretty(c.bytes)),
    format('%s, or raise the setting millrace.health_%s', c.remedy, c.setting), null::integer, false
  from log_volume() v, lateral (values
    ('large_logs', v.stored_bytes, 'log_size', '50 GB', 'Task logs take about %s', 'Delete old runs with `millrace db clean`'),
    ('fast_growing_logs', v.last_day_bytes, 'log_growth', '5 GB', 'Task logs grew by about %s in the last day', 'Have tasks print less')
  ) c (problem, bytes, setting, usual_limit, detail, remedy)
  where c.bytes > pg_size_bytes(health_limit(c.setting, c.usual_limit))
$$;
