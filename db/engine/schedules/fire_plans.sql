-- Turns due planned runs into runs, for a batch of DAGs, and says how many DAGs it looked at.
-- Locks plans, and skips those that are locked. A DAG whose run can't be made holds up no other.
create or replace function millrace_engine.fire_plans() returns integer
language plpgsql set search_path = millrace_engine, pg_temp as $$
declare
  now_at timestamptz := current_moment();
  plan plans;
  fired integer := 0;
begin
  -- Each DAG is a subtransaction, and PostgreSQL slows down beyond 64 of them.
  for plan in
    select * from plans p where p.fire_at <= now_at order by p.fire_at limit 60 for no key update skip locked
  loop
    begin
      perform fire_plan(plan, now_at);
      perform note_schedule_fault(plan.dag_key, 'scheduled_run', null);
    exception when data_exception or integrity_constraint_violation or plpgsql_error then
      perform note_schedule_fault(plan.dag_key, 'scheduled_run', sqlerrm);
      update plans p set fire_at = now_at + interval '1 minute' where p.dag_key = plan.dag_key;
    end;
    -- Admission may be holding runs back until it knows what there is to catch up on.
    if plan.catches_up then
      perform request_dags(array[plan.dag_key]);
    end if;
    fired := fired + 1;
  end loop;
  return fired;
end $$;
