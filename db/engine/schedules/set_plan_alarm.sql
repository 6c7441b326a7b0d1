-- Makes sure that a tend_plans job will run when the next plan needs one. `rung` is the caller's own alarm.
-- A plan that is due already is being seen to or is locked, so it gets another look after `patience`.
create or replace function millrace_engine.set_plan_alarm(patience interval, rung timestamptz default null)
returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
declare
  now_at timestamptz := current_moment();
  alarm timestamptz := least((select min(p.fire_at) from plans p), (select min(p.extend_at) from plans p));
begin
  delete from plan_alarms a where a.due_at in (
    select l.due_at from plan_alarms l where l.due_at <= now_at or l.due_at = rung for update skip locked
  );
  if alarm <= now_at then
    alarm := now_at + patience;
  end if;
  if alarm is not null and not exists (select from plan_alarms a where a.due_at > now_at and a.due_at <= alarm) then
    insert into plan_alarms values (alarm) on conflict do nothing;
    perform add_jobs(array[('tend_plans', json_build_object('alarm', iso_time(alarm)), alarm)::job]);
  end if;
end $$;
