-- For a DAG that is catching up, the oldest logical date that lacks its run. No newer run may overtake it.
create or replace function millrace_engine.catch_up_barrier(dag_key integer) returns timestamptz
language plpgsql stable as $$
#variable_conflict use_variable
declare
  now_at timestamptz := current_moment();
  plan plans := (select p from plans p where p.dag_key = dag_key and p.catches_up and p.is_active);
  oldest planned_runs := (select n from planned_runs n where n.dag_key = dag_key order by n.logical_date limit 1);
  unplanned_from timestamptz := greatest(
    (plan.schedule ->> 'startDate')::timestamptz, plan.passed_logical_date + interval '1 microsecond');
begin
  -- A timetable that is failing must not also keep people from running the DAG by hand.
  if plan.dag_key is null or exists (select from schedule_faults f where f.dag_key = dag_key and f.stage = 'timetable') then
    return null;
  end if;
  return case
    when oldest.run_at <= now_at then oldest.logical_date
    when oldest.run_at is null and not plan.is_complete and unplanned_from <= now_at then unplanned_from
  end;
end $$;
