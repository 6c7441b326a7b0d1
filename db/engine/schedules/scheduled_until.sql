-- The end of the interval of a DAG's last scheduled run. One that was put off counts, and one made early doesn't.
create or replace function millrace_engine.scheduled_until(dag_key integer) returns timestamptz
language sql stable as $$
  select greatest((
    select r.data_interval_end from runs r
    where r.dag_key = scheduled_until.dag_key and r.run_type = 'scheduled'
      and not is_made_early(r.dag_key, r.run_id)
    order by r.logical_date desc limit 1
  ), (
    select max(c.interval_end) from plan_changes c
    where c.dag_key = scheduled_until.dag_key and c.is_passed and not (c.is_done or c.is_skipped)
  ))
$$;
