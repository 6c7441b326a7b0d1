-- Acts on the counters of running runs as they stand: when one is admitted, or after a recount.
-- The caller holds the runs' locks.
create or replace function millrace_engine.advance_runs(run_keys bigint[]) returns void
language plpgsql as $$
declare
  complete bigint[];
  observed bigint[];
  failing bigint[];
begin
  select array_agg(r.run_key) filter (where r.unfinished = 0 and not r.has_failing_group),
    array_agg(r.run_key) filter (where is_observed(r)), array_agg(r.run_key) filter (where r.has_failing_group)
  into complete, observed, failing
  from runs r where r.run_key = any (run_keys);
  if complete is not null then
    perform end_runs(complete);
  end if;
  if observed is not null then
    perform tell_observers(observed);
  end if;

  perform propagate('{}', array(
    select (r.run_key, r.version_key, ti.task_key, ti.map_index, 0, 0, 0)::signal
    from runs r
    cross join lateral (select * from task_instances ti where ti.run_key = r.run_key and ti.state = 'none' offset 0) ti
    where r.run_key = any (run_keys)
      and (ti.direct_pending = 0 or ti.upstream_states > 0 or (
        select t.trigger_rule = 'always' from tasks t where t.version_key = r.version_key and t.task_key = ti.task_key
      ))
  ));
  if failing is not null then
    perform resume_run(run_key) from unnest(failing) run_key where restart_groups(run_key);
  end if;
end $$;
