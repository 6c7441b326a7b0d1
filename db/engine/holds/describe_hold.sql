-- As "held in every run by ana at ... (the reason)".
create or replace function millrace_engine.describe_hold(hold holds) returns text
language sql stable as $$
  select concat(
    case when hold.action = 'hold' then 'held' when hold.outcome = 'success' then 'set to count as a success without running' else 'set to be skipped' end,
    case when hold.run_id is null then ' in every run' end,
    ' by ', coalesce(hold.username, 'the database''s owner'), ' since ', to_the_second(hold.placed_at),
    ' (' || hold.reason || ')'
  )
$$;
