-- The trigger rules: queued to run, none to wait, or the final state that follows from the upstream tasks.
-- Bits, from state_bit(): 1 success, 2 failed, 4 upstream_failed, 8 skipped; 16, 32, 64 and 128 for setups.
create or replace function millrace_engine.rule_verdict(rule trigger_rule, pending integer, states integer)
returns task_state
language plpgsql immutable as $$
declare
  all_ended boolean := pending = 0;
begin
  if rule = 'all_done_setup_success' then
    return case
      when not all_ended then 'none'::task_state
      when states & 240 = 0 or states & 16 > 0 then 'queued'
      when states & 96 > 0 then 'upstream_failed'
      else 'skipped' end;
  end if;
  return case
    when states & passed_over_bit() > 0 then 'skipped'::task_state
    when states & 96 > 0 then 'upstream_failed'
    when states & 128 > 0 then 'skipped'
    when all_ended and states & 15 = 0 then 'queued'
    else coalesce(
      -- What settles it before all have ended.
      case rule
        when 'all_success' then
          case when states & 6 > 0 then 'upstream_failed'::task_state when states & 8 > 0 then 'skipped' end
        when 'all_failed' then case when states & 9 > 0 then 'skipped'::task_state end
        when 'all_skipped' then case when states & 7 > 0 then 'skipped'::task_state end
        when 'all_done_min_one_success' then case when states & 8 > 0 then 'skipped'::task_state end
        when 'none_skipped' then case when states & 8 > 0 then 'skipped'::task_state end
        when 'none_failed' then case when states & 6 > 0 then 'upstream_failed'::task_state end
        when 'none_failed_min_one_success' then case when states & 6 > 0 then 'upstream_failed'::task_state end
        when 'one_success' then case when states & 1 > 0 then 'queued'::task_state end
        when 'one_failed' then case when states & 6 > 0 then 'queued'::task_state end
        when 'one_done' then case when states & 3 > 0 then 'queued'::task_state end
        when 'always' then 'queued'
      end,
      case
        when not all_ended then 'none'::task_state
        when rule in ('one_failed', 'one_done') then 'skipped'
        when rule in ('one_success', 'all_done_min_one_success', 'none_failed_min_one_success') and states & 1 = 0 then
          case when states & 6 > 0 then 'upstream_failed'::task_state else 'skipped' end
        else 'queued'
      end)
  end;
end $$;
