-- A catch-up that waits for its own runs has no time set, so it is not late.
create or replace function millrace_engine.check_schedule_lag() returns setof problem
language sql as $$
  select 'schedule_lag', d.dag_id,
    format('Its schedule has been waiting for a scheduler since %s', date_trunc('second', least(p.fire_at, p.extend_at))),
    'Check that a scheduler is running, and that no open transaction has paused or changed this DAG', d.dag_key, true
  from plans p join dags d using (dag_key)
  where p.is_active and least(p.fire_at, p.extend_at) < (select current_moment() - interval '1 minute')
$$;
