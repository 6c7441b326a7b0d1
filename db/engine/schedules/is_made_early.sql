-- Whether a run was moved ahead of its turn, which the plan has yet to reach.
create or replace function millrace_engine.is_made_early(dag_key integer, run_id text) returns boolean
language sql stable as $$
  select exists (
    select from plan_changes c
    where c.dag_key = is_made_early.dag_key and c.run_id = is_made_early.run_id
      and c.is_done and not c.is_passed
  )
$$;
