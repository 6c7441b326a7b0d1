-- The job that ends a run's waits, and its groups' delays, whose time has come, a bounded number at a time. Locks the run.
create or replace function millrace_engine.wake_tasks(payload json) returns void
language plpgsql set search_path = millrace_engine, pg_temp
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
declare
  batch_size constant integer := 2000;
  moment timestamptz := current_moment();
  target bigint := payload ->> 'runKey';
  wait waits;
  woken integer := 0;
begin
  if not exists (select from waits w where w.run_key = target and w.due_at <= moment)
    and not exists (select from group_tries g where g.run_key = target and g.due_at <= moment)
    and not exists (select from group_reviews v where v.run_key = target and v.due_at <= moment)
  then
    return;
  end if;
  if lock_runs(array[target], true) <> '{}' then
    perform try_job_again('wake_tasks', payload);
    return;
  end if;
  update group_tries g set due_at = null where g.run_key = target and g.due_at <= moment;
  if found or exists (select from group_reviews v where v.run_key = target and v.due_at <= moment) then
    perform advance_runs(array[target]), wake_workers() from runs r where r.run_key = target and r.state = 'running';
  end if;
  for wait in select * from waits w where w.run_key = target and w.due_at <= moment order by w.due_at limit batch_size loop
    perform end_wait(wait, '{"type": "time"}');
    woken := woken + 1;
  end loop;
  if woken = batch_size then
    perform add_jobs(array[('wake_tasks', payload, null)::job]);
  end if;
end $$;
