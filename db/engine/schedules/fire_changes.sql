-- Makes the moved runs whose time has come, lists the skipped ones as missed, and gives the time of the next.
-- The caller holds the plan's lock. Locks those changes, and comes back for one that is locked.
create or replace function millrace_engine.fire_changes(plan plans, now_at timestamptz) returns timestamptz
language plpgsql as $$
declare
  locked_dates timestamptz[] := array(
    select c.logical_date from plan_changes c
    where c.dag_key = plan.dag_key and c.logical_date in (
      select d.logical_date from changed_runs d where d.dag_key = plan.dag_key and d.run_at <= now_at
    ) for update skip locked
  );
  due changed_runs;
  planned planned_runs;
begin
  for due in
    select * from changed_runs c
    where c.dag_key = plan.dag_key and c.logical_date = any (locked_dates) and c.run_at <= now_at order by c.logical_date
  loop
    planned := (plan.dag_key, due.logical_date, due.interval_end, due.run_at, null, null);
    if due.is_skipped then
      insert into passed_over_runs
      values (plan.dag_key, due.logical_date, due.logical_date, due.interval_end, 'skipped', now_at) on conflict do nothing;
    -- Somebody chose its time, so no later run takes its place.
    elsif is_passed_over(plan, planned, null, now_at) then
      perform list_as_missed(plan, planned);
    else
      perform make_scheduled_run(plan, planned);
    end if;
    update plan_changes c set is_done = true, interval_end = due.interval_end
    where c.dag_key = plan.dag_key and c.logical_date = due.logical_date;
  end loop;

  -- A skip that took effect stays, should the plan ever start over and catch up.
  delete from plan_changes where ctid = any (array(
    select c.ctid from plan_changes c
    where c.dag_key = plan.dag_key and c.logical_date <= plan.passed_logical_date
      and case when c.is_done then not c.is_skipped else not c.is_passed end
    for update skip locked
  ));
  return (
    select min(case when c.run_at > now_at then c.run_at else now_at + interval '1 second' end)
    from changed_runs c where c.dag_key = plan.dag_key
  );
end $$;
