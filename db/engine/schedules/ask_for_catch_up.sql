-- Asks a scheduler for more runs of a DAG that is behind, and gives the oldest logical date that lacks its run.
-- Takes no lock.
create or replace function millrace_engine.ask_for_catch_up(dag_key integer) returns timestamptz
language plpgsql as $$
#variable_conflict use_variable
declare
  now_at timestamptz := current_moment();
  plan plans := (select p from plans p where p.dag_key = dag_key);
  oldest planned_runs := (
    select n from planned_runs n where n.dag_key = dag_key order by n.logical_date limit 1
  );
  unplanned_from timestamptz := greatest(
    (plan.schedule ->> 'startDate')::timestamptz, plan.passed_logical_date + interval '1 microsecond');
begin
  -- In batches, rather than a job for each run that ends.
  if oldest.run_at <= now_at and coalesce(plan.fire_at > now_at + '1 second', true) and catch_up_room(dag_key) >= 32 then
    perform add_jobs(array[('catch_up', json_build_object('dagKey', dag_key), null)::job]);
  end if;

  -- A timetable that is failing must not also keep people from running the DAG by hand.
  if exists (select from schedule_faults f where f.dag_key = dag_key and f.stage = 'timetable') then
    return null;
  end if;
  return case
    when oldest.run_at <= now_at then oldest.logical_date
    when oldest.run_at is null and not plan.is_complete and unplanned_from <= now_at then unplanned_from
  end;
end $$;
