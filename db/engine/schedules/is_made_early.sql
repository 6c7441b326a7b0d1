-- Whether a run was moved ahead of its turn, which the plan has yet to reach.
create or replace function millrace_engine.is_made_early(dag_key integer, logical_date timestamptz) returns boolean
language sql stable as $$
  select exists (
    select from plan_changes c
    where c.dag_key = is_made_early.dag_key and c.logical_date = is_made_early.logical_date
      and c.is_done and not c.is_passed
  )
$$;
