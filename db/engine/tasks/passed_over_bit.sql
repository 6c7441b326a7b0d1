-- In upstream_states: a branch or short circuit skips this task, whatever its trigger rule.
create or replace function millrace_engine.passed_over_bit() returns integer
language sql immutable as $$ select 256 $$;
