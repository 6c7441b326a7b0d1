-- The end of the interval of a DAG's last scheduled run.
create or replace function millrace_engine.scheduled_until(dag_key integer) returns timestamptz
language sql stable as $$
  select r.data_interval_end from runs r
  where r.dag_key = scheduled_until.dag_key and r.run_type = 'scheduled'
  order by r.logical_date desc limit 1
$$;
