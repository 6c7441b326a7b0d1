-- The state of a run whose tasks have all ended.
create or replace function millrace_engine.final_state(run runs) returns run_state
language sql stable as $$
  select case when run.error is not null or has_failed_leaf(run.run_key, run.version_key)
    then 'failed'::run_state else 'success' end
$$;
