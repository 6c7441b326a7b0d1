-- What a waiting task instance's counters lead to: its rule's verdict and, if that is to run, what is still in its way.
-- A task that is to be skipped has the obstacle 'skip'. It is inlined into apply_signals(), and explains why_waiting().
create or replace function millrace_engine.next_step(
  run_key bigint, version_key integer, task_key integer, map_index integer,
  direct_pending integer, required_pending integer, states integer
) returns table (verdict task_state, obstacle text, is_empty boolean)
language sql stable rows 1 as $$
  select v.verdict,
    case
      when v.verdict <> 'queued' then null
      when required_pending > 0 then 'required'
      -- Most tasks can have no other, and a call costs more than this test.
      when t.may_wait or (t.scope_key is not null and map_index = -1)
        or (select true from holds h where h.task_key = t.task_key limit 1)
      then obstacle_of(run_key, t.version_key, t.task_key, map_index, states)
    end,
    t.is_empty
  from tasks t
  cross join lateral (
    select case when t.after_groups <> '{}' and failing_group(run_key, t.after_groups) is not null then 'none'
      else rule_verdict(t.trigger_rule, direct_pending, states) end
    offset 0
  ) v (verdict)
  where t.version_key = next_step.version_key and t.task_key = next_step.task_key
  offset 0
$$;
