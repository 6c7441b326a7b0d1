-- Keeps the time of a run that was moved, or that its timetable doesn't start at its interval's end, as the plan
-- forgets it. The run, if there is one, was made by this transaction; any other is not waited for.
create or replace function millrace_engine.keep_due_time() returns trigger
language plpgsql as $$
declare
  is_moved boolean := tg_table_name = 'plan_changes';
  due timestamptz;
begin
  if is_moved then
    due := new.moved_to;
  else
    due := old.run_at;
  end if;
  update millrace_engine.runs r set due_at = due where r.run_key = (
    select m.run_key from millrace_engine.runs m
    where (m.dag_key, m.logical_date, m.run_type) = (old.dag_key, old.logical_date, 'scheduled')
      and (is_moved or m.due_at is null)
    for no key update skip locked
  );
  return null;
end $$;

create or replace trigger keep_due_time after delete on millrace_engine.planned_runs
for each row when (old.run_at <> old.interval_end) execute function millrace_engine.keep_due_time();

create or replace trigger keep_due_time after update of is_done on millrace_engine.plan_changes
for each row when (new.is_done and not old.is_done and new.moved_to is not null)
execute function millrace_engine.keep_due_time();
