-- Moves the ready rows of runs, or of one task in them, out of the claim's way, by putting minus the DAG's key before
-- the lane. The request covers an unpause or a release that commits before this does. Waits for no lock.
create or replace function millrace_engine.park_runs(run_keys bigint[], only_task_key integer default null) returns void
language plpgsql as $$
begin
  update ready q set lane = (select -r.dag_key from runs r where r.run_key = q.run_key) || q.lane
  where q.ctid = any (array(
    select ctid from ready where run_key = any (run_keys) and lane[1] > 0 and task_key = coalesce(only_task_key, task_key)
    for update skip locked
  ));
  insert into dag_requests (dag_key) select distinct r.dag_key from runs r where r.run_key = any (run_keys);
end $$;
