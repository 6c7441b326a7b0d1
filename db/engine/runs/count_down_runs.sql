-- Takes one off a run's unfinished tasks for each time that it is listed, and ends those with none left.
-- The caller holds the runs' locks.
create or replace function millrace_engine.count_down_runs(run_keys bigint[]) returns void
language plpgsql as $$
declare
  complete bigint[];
  observed bigint[];
  failing bigint[];
  -- Usually nothing waits on another run, which is cheaper to ask once than for each of many.
  may_be_observed boolean := cardinality(run_keys) < 3 or anything_observes();
begin
  with counted as (
    update runs r set unfinished = r.unfinished - x.ended
    from (select k.run_key, count(*) as ended from unnest(run_keys) k (run_key) group by 1) x
    where r.ctid = (select ctid from runs where run_key = x.run_key)
    returning r.run_key, r.unfinished, r.has_failing_group,
      case when may_be_observed or (select v.depends_on_past from dag_versions v where v.version_key = r.version_key)
        then is_observed(r) end as is_observed
  )
  select array_agg(run_key) filter (where unfinished = 0 and not has_failing_group),
    array_agg(run_key) filter (where is_observed), array_agg(run_key) filter (where has_failing_group)
  into complete, observed, failing
  from counted;

  if complete is not null then
    perform end_runs(complete);
  end if;
  if observed is not null then
    perform tell_observers(observed);
  end if;
  if failing is not null then
    perform resume_run(run_key) from unnest(failing) run_key where restart_groups(run_key);
  end if;
end $$;
