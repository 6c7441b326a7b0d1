-- Adds planners' answers to their plans: see Extension in worker/scheduler/plan/extend.ts. Times are epoch ms.
-- Locks plans. Drops the answer for one that has changed since its claim, and returns the DAGs of locked ones.
create or replace function millrace_engine.store_plans(answers json) returns integer[]
language plpgsql set search_path = millrace_engine, pg_temp set jit = off set enable_seqscan = off as $$
declare
  answer record;
  plan plans;
  locked integer[] := '{}';
begin
  for answer in
    select * from json_to_recordset(answers)
      a ("dagKey" integer, revision integer, slots json, "isComplete" boolean, "knownUntil" bigint, error text)
  loop
    if not try_lock_plan(answer."dagKey") then
      locked := locked || answer."dagKey";
      continue;
    end if;
    update plans p set
      revision = p.revision + 1,
      is_complete = answer."isComplete",
      extend_at = case
        when answer.error is not null then current_moment() + interval '1 minute'
        else from_epoch_ms(answer."knownUntil")
      end,
      fire_at = case when p.is_active then current_moment() end
    where p.dag_key = answer."dagKey" and p.revision = answer.revision
    returning * into plan;
    continue when not found;

    insert into planned_runs (dag_key, logical_date, interval_end, run_at, previous_start, last_logical_date)
    select plan.dag_key, from_epoch_ms(s.start), from_epoch_ms(s."end"), from_epoch_ms(s."runAt"),
      from_epoch_ms(s."previousStart"), from_epoch_ms(s."lastStart")
    from json_to_recordset(answer.slots)
      s (start bigint, "end" bigint, "runAt" bigint, "previousStart" bigint, "lastStart" bigint);
    perform note_schedule_fault(plan.dag_key, 'timetable', answer.error);
  end loop;
  return locked;
end $$;
