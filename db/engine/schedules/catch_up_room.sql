-- How many more runs a DAG that is catching up may have queued. A long history is never queued all at once.
create or replace function millrace_engine.catch_up_room(dag_key integer) returns integer
language sql stable as $$
  select (ahead - (
    select count(*) from (
      select from runs r
      where r.dag_key = d.dag_key and r.state = 'queued' and coalesce(r.backfill_key, 0) = 0
        and r.run_type = 'scheduled'
        -- Newer ones wait for the runs that are yet to be made, so they must not take their room.
        and r.logical_date <= (select p.passed_logical_date from plans p where p.dag_key = d.dag_key)
      limit ahead
    ) queued
  ))::integer
  from dags d, least(d.max_active_runs, 100000) places, lateral (select places + 64 as ahead) a
  where d.dag_key = catch_up_room.dag_key
$$;
