-- What an upstream task's final states add to upstream_states at the other end of an edge.
create or replace function millrace_engine.states_across(states integer, is_direct boolean, is_setup boolean)
returns integer
language sql immutable as $$
  select states * (is_direct::integer + 16 * is_setup::integer)
$$;
