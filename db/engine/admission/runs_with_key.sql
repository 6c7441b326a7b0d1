create or replace function millrace_engine.runs_with_key(dag_key integer, concurrency_key text, state run_state, gate run_gate)
returns setof runs
language sql stable as $$
  select * from runs r
  where (r.dag_key, r.concurrency_key, r.state, r.gate)
    = (runs_with_key.dag_key, runs_with_key.concurrency_key, runs_with_key.state, runs_with_key.gate)
$$;
