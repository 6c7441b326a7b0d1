-- Only ends, and a run's start, are announced to watchers: a claim must stay cheap. A watch for any other state polls.
create or replace function millrace_engine.watches_passing_state(watch jsonb) returns boolean
language sql immutable as $$
  select exists (
    select from unnest(array['allowedStates', 'failedStates', 'skippedStates']) list
    cross join jsonb_array_elements_text(watch -> list) state
    where state not in ('success', 'failed', 'upstream_failed', 'skipped') and (state <> 'running' or watch ? 'taskIds')
  )
$$;
