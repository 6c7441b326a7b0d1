-- Has task instances run again, on the run's own version or the DAG's latest. Locks the run.
create or replace function millrace_engine.clear_instances(
  run_key bigint, targets instance[], use_latest_version boolean default false
) returns void
language plpgsql
set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
begin
  if cardinality(targets) = 0 or not seize_run(run_key) then
    return;
  end if;
  targets := whole_clear(run_key, targets);
  perform forget_used_skips(run_key, targets), renew_groups(run_key, targets);
  perform blank_instances(run_key, targets);
  if use_latest_version then
    perform upgrade_run(run_key);
  end if;
  perform resume_run(run_key);
end $$;
