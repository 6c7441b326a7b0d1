-- In upstream_states: the previous run no longer holds this task back.
create or replace function millrace_engine.past_met_bit() returns integer
language sql immutable as $$ select 512 $$;
