-- Makes or passes over a plan's due runs, as its catchup says, and works out when to look at it again.
-- The caller holds the plan's lock. Locks the due runs, and stops at one that somebody is changing.
create or replace function millrace_engine.fire_plan(plan plans, now_at timestamptz) returns void
language plpgsql as $$
declare
  -- Otherwise the last planned run stays until the planner has said what follows it. So the latest due run is
  -- never mistaken, and a plan that is behind always shows that it is.
  knows_the_rest boolean := plan.is_complete
    or exists (select from schedule_faults f where f.dag_key = plan.dag_key and f.stage = 'timetable');
  room integer := case when plan.catches_up then catch_up_room(plan.dag_key) end;
  locked_dates timestamptz[] := array(
    select n.logical_date from planned_runs n where n.dag_key = plan.dag_key and n.run_at <= now_at for update skip locked
  );
  -- Only now, so that it sees a change that was committed just before those locks.
  has_changes boolean := exists (select from plan_changes c where c.dag_key = plan.dag_key);
  look_again_at timestamptz;
  due record;
  rest record;
begin
  for due in
    select n.*, n as planned, u.dag_key is null as is_changed, max(n.run_at) over () as last_run_at,
      min(u.run_at) over later as next_run_at, count(*) over later = 0 as is_last
    from planned_runs n left join as_planned_runs u on u.dag_key = plan.dag_key and u.logical_date = n.logical_date
    where n.dag_key = plan.dag_key
    window later as (order by n.logical_date desc rows between unbounded preceding and 1 preceding)
    order by n.logical_date
  loop
    exit when due.run_at > now_at or room <= 0 or (
      not knows_the_rest and due.last_run_at <= now_at
      and case when plan.catches_up then due.is_last else due.next_run_at is null end
    );
    if due.logical_date <> all (locked_dates) or (has_changes and not pass_changes(due.planned)) then
      look_again_at := now_at + interval '1 second';
      exit;
    end if;

    if due.is_changed then
      null;
    elsif is_passed_over(plan, due.planned, due.next_run_at, now_at) then
      perform list_as_missed(plan, due.planned);
    elsif make_scheduled_run(plan, due.planned) then
      room := room - 1;
    end if;
    plan.passed_logical_date := coalesce(due.last_logical_date, due.logical_date);
    plan.passed_until := greatest(plan.passed_until, due.interval_end);
  end loop;
  delete from planned_runs n where n.dag_key = plan.dag_key and n.logical_date <= plan.passed_logical_date;
  if has_changes then
    look_again_at := least(look_again_at, fire_changes(plan, now_at));
  end if;
  if exists (select from holds h where h.dag_key = plan.dag_key) then
    perform drop_unused_holds(plan);
  end if;

  select count(*) as total, count(*) filter (where n.run_at > now_at) as upcoming,
    (array_agg(n.run_at order by n.logical_date))[1] as first_run_at
  into rest from planned_runs n where n.dag_key = plan.dag_key;

  update plans p set
    passed_logical_date = plan.passed_logical_date,
    passed_until = plan.passed_until,
    -- A run that is due and still here waits for store_plans() or catch_up().
    fire_at = least(look_again_at, case when rest.first_run_at > now_at then rest.first_run_at end),
    extend_at = coalesce(p.extend_at, case
      when not p.is_complete and rest.upcoming < 8 and (rest.total < 200 or not p.catches_up) then now_at
    end)
  where p.dag_key = plan.dag_key;
end $$;
