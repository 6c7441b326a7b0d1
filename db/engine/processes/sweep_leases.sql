-- Declares processes lost whose lease has ended, and fails each attempt that they held, as one try.
-- Any number may sweep at once. Skips processes and runs that are locked; the next sweep gets them.
create or replace function millrace_engine.sweep_leases(sweeper_key integer) returns void
language plpgsql
set search_path = millrace_engine, pg_temp
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
declare
  steady_since timestamptz := (select p.connected_since from processes p where p.process_key = sweeper_key);
  lost record;
begin
  for lost in
    select p.process_key from processes p
    where p.state = 'alive' and p.process_key <> sweeper_key and lease_end(p, steady_since) <= current_moment()
    for no key update skip locked
  loop
    perform end_process(lost.process_key, 'lost'), cut_off_exchange(lost.process_key);
  end loop;

  for lost in
    select p.process_key, array_agg(distinct a.run_key) as run_keys, json_agg(json_build_object(
      'token', a.token, 'state', 'failed', 'mayRetry', true, 'isLost', true,
      'error', format('The worker on %s (pid %s) was lost while it ran this try', p.hostname, p.pid)
    )) as results
    from orphaned_attempts() a join processes p using (process_key)
    group by p.process_key
  loop
    perform finish_attempts(lost.process_key, lost.results, lock_runs(lost.run_keys, false));
    perform wake_workers();
  end loop;
end $$;
