-- The reasons for a task of a run that is yet to be made. None if no such run is planned.
create or replace function millrace_engine.planned_reasons(dag_key integer, run_id text, task_key integer) returns setof waiting_reason
language plpgsql stable as $$
declare
  planned record;
begin
  select * into planned from upcoming_run(dag_key, run_id);
  if not found then
    return;
  elsif planned.is_skipped then
    return next ('run_skipped', 'Its run is to be skipped', '{}', null)::waiting_reason;
  else
    return next ('planned', format('Its run is planned for %s', to_the_second(planned.run_at)), '{}', planned.run_at)::waiting_reason;
    return query select * from scheduler_reasons(planned.run_at);
  end if;
  return query select * from pause_reasons(dag_key) union all select * from hold_reasons(hold_for(task_key, run_id));
end $$;
