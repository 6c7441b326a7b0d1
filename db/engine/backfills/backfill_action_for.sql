-- What a backfill does with an interval whose run is in this state, which is null if it has none.
create or replace function millrace_engine.backfill_action_for(reprocess reprocess_behavior, state run_state)
returns backfill_action
language sql immutable as $$
  select case
    when state is null then 'create'
    when state in ('queued', 'running') then 'in_flight'
    when reprocess = 'completed' or (reprocess = 'failed' and state = 'failed') then 'rerun'
    else 'already_exists'
  end::backfill_action
$$;
