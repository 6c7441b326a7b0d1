-- The median duration of the ten successful runs before this one, made up with later ones if there are too few.
-- Null with fewer than `fewest`. It walks an index from the run's own place, and only so far.
-- It runs as the owner, so that a list doesn't check row security again for each run, and its low cost keeps the
-- planner from charging a whole history for the few runs that are running.
create or replace function millrace_engine.usual_duration(
  dag_key integer, logical_date timestamptz, run_key bigint, fewest integer
) returns interval
language plpgsql stable cost 1 security definer
set search_path = millrace_engine, pg_temp set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off
as $$
#variable_conflict use_variable
begin
  return (
    select percentile_cont(0.5) within group (order by recent.duration) from (
      select near.end_date - near.start_date as duration from (
        (select r.state, r.start_date, r.end_date from runs r
         where r.dag_key = dag_key and (r.dag_key, r.logical_date, r.run_key) < (dag_key, logical_date, run_key)
         order by r.logical_date desc, r.run_key desc limit 1000)
        union all
        (select r.state, r.start_date, r.end_date from runs r
         where r.dag_key = dag_key and (r.dag_key, r.logical_date, r.run_key) > (dag_key, logical_date, run_key)
         order by r.logical_date, r.run_key limit 100)
      ) near
      where near.state = 'success' and near.start_date is not null limit 10
    ) recent
    having count(*) >= fewest
  );
end $$;
