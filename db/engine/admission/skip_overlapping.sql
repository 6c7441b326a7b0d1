-- A scheduled run becomes a missed interval. One that someone triggered fails, so that they learn of it.
-- The caller holds the run's lock.
create or replace function millrace_engine.skip_overlapping(run runs, rival_id text) returns void
language plpgsql as $$
begin
  if run.run_type = 'scheduled' then
    insert into passed_over_runs (dag_key, logical_date, last_logical_date, interval_end, reason, passed_at)
    values (run.dag_key, run.logical_date, run.logical_date, run.data_interval_end, 'overlap', current_moment())
    on conflict do nothing;
    perform delete_runs(array[run.run_key]);
  else
    perform fail_run(run.run_key, format('The run was skipped, since %L had not ended', rival_id));
  end if;
end $$;
