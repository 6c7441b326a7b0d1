-- Acts on the counters of running runs as they stand: when one is admitted, or after a recount.
-- The caller holds the runs' locks.
create or replace function millrace_engine.advance_runs(run_keys bigint[]) returns void
language plpgsql as $$
declare
  complete bigint[] := array(select r.run_key from runs r where r.run_key = any (run_keys) and r.unfinished = 0);
  observed bigint[] := array(select r.run_key from runs r where r.run_key = any (run_keys) and is_observed(r));
begin
  if cardinality(complete) > 0 then
    perform end_runs(complete);
  end if;
  if cardinality(observed) > 0 then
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
end $$;
