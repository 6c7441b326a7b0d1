-- Whether past_blocker() could pick this run for one that is not old, or is yet to be made. It may look past manual runs.
create or replace function millrace_engine.is_looked_back_on(run runs, before timestamptz) returns boolean
language sql stable as $$
  select bool_or((
    select r.logical_date < before and r.end_date < before from runs r
    where r.dag_key = run.dag_key and (r.logical_date, r.run_key) > (run.logical_date, run.run_key)
      and not (skips_manual and r.run_type = 'manual')
    order by r.logical_date, r.run_key limit 1
  ) is not true)
  from (select false union select run.run_type <> 'manual') ways (skips_manual)
$$;
