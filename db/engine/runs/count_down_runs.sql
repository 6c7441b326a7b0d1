-- Takes one off a run's unfinished tasks for each time that it is listed, and ends those with none left.
-- The caller holds the runs' locks.
create or replace function millrace_engine.count_down_runs(run_keys bigint[]) returns void
language plpgsql as $$
declare
  complete bigint[];
  observed bigint[];
  failing bigint[];
begin
  with counted as (
    update runs r set unfinished = r.unfinished - x.ended
    from (select k.run_key, count(*) as ended from unnest(run_keys) k (run_key) group by 1) x
    where r.ctid = (select ctid from runs where run_key = x.run_key)
    returning r.run_key, r.unfinished, r.has_failing_group,
      -- Usually nothing at all waits on another run, which is one probe for the whole batch.
      case when (select w.dag_key from waits w where w.kind = 'past' or w.watch is not null order by 1 limit 1) is not null
          or (select v.depends_on_past from dag_versions v where v.version_key = r.version_key)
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
