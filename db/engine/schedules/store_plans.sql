-- Adds planners' answers to their plans: see Extension in worker/scheduler/plan/extend.ts. Times are epoch ms.
-- Locks plans, and drops the answer for one that is locked or has changed since it was claimed.
create or replace function millrace_engine.store_plans(answers json) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
declare
  answer record;
  plan plans;
begin
  for answer in
    select * from json_to_recordset(answers)
      a ("dagKey" integer, revision integer, slots json, "isComplete" boolean, error text)
  loop
    update plans p set
      revision = p.revision + 1,
      is_complete = answer."isComplete",
      extend_at = case when answer.error is not null then current_moment() + interval '1 minute' end,
      fire_at = case when p.is_active then current_moment() end
    where p.dag_key = (
      select l.dag_key from plans l where l.dag_key = answer."dagKey" and l.revision = answer.revision
      for no key update skip locked
    )
    returning * into plan;
    continue when not found;

    insert into planned_runs (dag_key, logical_date, interval_end, run_at, previous_start, last_logical_date)
    select plan.dag_key, from_epoch_ms(s.start), from_epoch_ms(s."end"), from_epoch_ms(s."runAt"),
      from_epoch_ms(s."previousStart"), from_epoch_ms(s."lastStart")
    from json_to_recordset(answer.slots)
      s (start bigint, "end" bigint, "runAt" bigint, "previousStart" bigint, "lastStart" bigint);
    perform note_schedule_fault(plan.dag_key, 'timetable', answer.error);
  end loop;
end $$;
