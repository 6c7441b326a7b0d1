-- A callback that gave up may have been an alert that nobody got. It is news for a day.
create or replace function millrace_engine.check_callbacks() returns setof problem
language sql as $$
  select 'failed_callback', d.dag_id,
    format('%s of its callbacks gave up in the last day: %s', count(*), left((array_agg(c.error order by c.ended_at desc))[1], 500)),
    'See millrace.callbacks and millrace.callback_logs', d.dag_key, false
  from callbacks c join dag_versions v using (version_key) join dags d on d.dag_key = v.dag_key
  where c.state = 'failed' and c.ended_at > (select current_moment() - interval '1 day')
  group by d.dag_key
$$;
