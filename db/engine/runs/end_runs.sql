-- Gives runs whose tasks have all ended their final state, and offers their places to queued runs.
-- The caller holds the runs' locks.
create or replace function millrace_engine.end_runs(run_keys bigint[]) returns void
language plpgsql as $$
declare
  moment timestamptz := current_moment();
  run record;
  dag_keys integer[] := '{}';
begin
  for run in
    update runs r set state = final_state(r), end_date = moment
    where r.run_key = any (run_keys)
    returning r.run_key, r.dag_key, case r.state when 'success' then 'success' else 'failure' end as event,
      (select v.callbacks from dag_versions v where v.version_key = r.version_key) as callbacks
  loop
    dag_keys := array_append(dag_keys, run.dag_key);
    if run.event = any (run.callbacks) then
      perform queue_callback(run.run_key, null, -1, run.event);
    end if;
  end loop;

  insert into dag_requests (dag_key) select distinct unnest(dag_keys);
end $$;
