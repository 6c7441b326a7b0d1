-- Every run of these DAGs that may have missed a deadline since their last check. Backfills are late by nature.
create or replace function millrace_engine.runs_to_judge(watched watched_dag[], moment timestamptz) returns setof timed_run
language sql stable as $$
  select r.dag_key, r.run_key, r.run_id, r.logical_date, r.data_interval_end,
    coalesce(r.due_at, case r.run_type when 'scheduled' then r.data_interval_end else r.queued_at end),
    r.start_date, r.end_date, r.state_name
  from (
    select live.* from unnest(watched) w, lateral (
      select * from runs r where r.dag_key = w.dag_key and r.state in ('queued', 'running') and coalesce(r.backfill_key, 0) = 0
      offset 0
    ) live
    union all
    select * from runs r
    where r.end_date > (select min(w.since) from unnest(watched) w) and r.backfill_key is null
      and r.dag_key in (select w.dag_key from unnest(watched) w)
  ) r
  union all
  select u.* from unnest(watched) w, unmade_runs(w.dag_key, moment) u
  union all
  select m.dag_key, null, run_id_for('scheduled', m.logical_date), m.logical_date, m.interval_end, m.interval_end,
    null, m.passed_at, 'passed_over'
  from unnest(watched) w join passed_over_runs m using (dag_key)
  where m.reason = 'outage' and m.passed_at > w.since
$$;
