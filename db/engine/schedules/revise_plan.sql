-- Keeps as much of a plan as a change to its DAG leaves valid. The caller holds the plan's lock.
create or replace function millrace_engine.revise_plan(
  plan plans, version_key integer, schedule jsonb, is_active boolean
) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  now_at timestamptz := current_moment();
  kind text := schedule #>> '{timetable,kind}';
  start_date timestamptz := coalesce(schedule ->> 'startDate', '-infinity');
  old_start_date timestamptz := coalesce(plan.schedule ->> 'startDate', '-infinity');
  end_date timestamptz := coalesce(schedule ->> 'endDate', 'infinity');
  bounds constant text[] := '{startDate,endDate,catchup}';
  has_new_times boolean := case kind
    when 'once' then schedule -> 'timetable' <> plan.schedule -> 'timetable'
    -- A fixed interval is counted from the start date.
    when 'interval' then schedule - bounds <> plan.schedule - bounds or start_date <> old_start_date
    else schedule - bounds <> plan.schedule - bounds
  end;
  reaches_further_back boolean := schedule -> 'catchup' = 'true' and kind <> 'once'
    and (not plan.catches_up or start_date < old_start_date);
  -- A custom timetable may have changed with any of the DAG's code.
  is_outdated boolean := schedule <> plan.schedule or (kind = 'custom' and version_key <> plan.version_key);
  -- Planned up to date, so a run that the change reveals in the past wasn't missed in an outage.
  owes_nothing boolean := coalesce(
    (select min(n.run_at) > now_at from planned_runs n where n.dag_key = plan.dag_key), plan.is_complete
  ) and not exists (select from changed_runs c where c.dag_key = plan.dag_key and c.run_at <= now_at);
begin
  -- While the rows that show what was planned before the edit are still there.
  if plan.calendar is not null and is_outdated and follow_calendar(plan) then
    select * into plan from plans p where p.dag_key = plan.dag_key;
  end if;

  if has_new_times or reaches_further_back then
    delete from planned_runs n where n.dag_key = plan.dag_key;
    plan.passed_logical_date := null;
    plan.calendar_settled_until := null;
    plan.calendar_edit_key := last_calendar_edit(schedule #>> '{timetable,calendar}');
  elsif is_outdated then
    delete from planned_runs n
    where n.dag_key = plan.dag_key and (n.run_at > now_at or n.logical_date not between start_date and end_date);
  end if;
  if has_new_times then
    plan.covered_until := scheduled_until(plan.dag_key);
  end if;
  if reaches_further_back then
    delete from passed_over_runs m
    where m.dag_key = plan.dag_key and m.interval_end > coalesce(plan.covered_until, '-infinity');
  end if;

  if is_active and not plan.is_active then
    plan.resumed_at := now_at;
    plan.resume_reason := 'paused';
  elsif has_new_times or (is_outdated and owes_nothing) then
    plan.resumed_at := now_at;
    plan.resume_reason := 'rescheduled';
  end if;

  update plans p set
    version_key = version_key, schedule = schedule, is_active = is_active,
    resumed_at = plan.resumed_at, resume_reason = plan.resume_reason,
    covered_until = plan.covered_until, passed_logical_date = plan.passed_logical_date,
    calendar_settled_until = plan.calendar_settled_until, calendar_edit_key = plan.calendar_edit_key,
    revision = p.revision + is_outdated::integer,
    is_complete = p.is_complete and not is_outdated,
    extend_at = case when is_outdated then now_at else p.extend_at end,
    fire_at = case when is_active then now_at end
  where p.dag_key = plan.dag_key;

  -- Admission may be holding runs back for a catch-up that is no more.
  if plan.catches_up and is_outdated then
    perform request_dags(array[plan.dag_key]);
  end if;
end $$;
