-- No trigger rule needs more than how many upstream tasks are pending and which final states have occurred,
-- so upstream_states is a set of bits: these four for direct upstream tasks, the same shifted left by 4 for
-- setups, then passed_over_bit() and past_met_bit(). A state that is not final has no bit.
create or replace function millrace_engine.state_bit(state task_state) returns integer
language sql immutable as $$
  select case state when 'success' then 1 when 'failed' then 2 when 'upstream_failed' then 4 when 'skipped' then 8 else 0 end
$$;
