-- Turns due planned runs into runs, for a batch of DAGs, and says how many DAGs it looked at.
-- Locks plans, and skips those that are locked.
create or replace function millrace_engine.fire_plans() returns integer
language plpgsql set search_path = millrace_engine, pg_temp set jit = off set enable_seqscan = off as $$
declare
  now_at timestamptz := current_moment();
  plan plans;
  fired integer := 0;
begin
  for plan in
    select * from plans p where p.fire_at <= now_at order by p.fire_at limit 200 for no key update skip locked
  loop
    -- The job that an edit leaves may not have run yet, and no run may be made from the calendar as it was.
    if plan.calendar is not null and follow_calendar(plan) is not false then
      update plans p set fire_at = now_at + interval '200 milliseconds' where p.dag_key = plan.dag_key;
    else
      perform fire_plan(plan, now_at);
    end if;
    -- Admission may be holding runs back until it knows what there is to catch up on.
    if plan.catches_up then
      perform request_dags(array[plan.dag_key]);
    end if;
    fired := fired + 1;
  end loop;
  return fired;
end $$;
