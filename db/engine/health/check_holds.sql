-- Holds on a planned run that the plan no longer has, as after a calendar's edit. The run in its place is not held.
create or replace function millrace_engine.check_holds() returns setof problem
language sql as $$
  select 'idle_hold', n.task_id, format('It is %s for the run %L, which is no longer planned', describe_hold(h), h.run_id),
    format('Hold the run that takes its place, and select millrace.release_task(%L, %L, %L)', d.dag_id, h.run_id, n.task_id),
    h.dag_key, false
  from holds h join dags d using (dag_key) join task_names n using (task_key)
  where h.run_id is not null and h.action <> 'pass' and not d.is_removed
    and not exists (select from runs r where (r.dag_key, r.run_id) = (h.dag_key, h.run_id))
    and not exists (select from upcoming_run(h.dag_key, h.run_id))
$$;
