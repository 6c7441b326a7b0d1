-- Lists a planned run as missed. The caller holds the plan's lock.
create or replace function millrace_engine.list_as_missed(plan plans, planned planned_runs) returns void
language plpgsql as $$
declare
  reason miss_reason := case when planned.run_at < plan.resumed_at then plan.resume_reason else 'outage' end;
begin
  -- With no start date, a schedule begins when it is added.
  if reason in ('new', 'rescheduled') and not plan.schedule ? 'startDate' then
    return;
  end if;
  insert into passed_over_runs values (
    plan.dag_key, planned.logical_date, coalesce(planned.last_logical_date, planned.logical_date),
    planned.interval_end, reason, current_moment()
  ) on conflict do nothing;
end $$;
