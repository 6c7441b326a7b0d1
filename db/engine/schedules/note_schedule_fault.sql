-- Records why a step of a DAG's schedule failed or, given no message, that it no longer does.
-- The caller holds the plan's lock.
create or replace function millrace_engine.note_schedule_fault(
  dag_key integer, stage schedule_stage, message text
) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  delete from schedule_faults f where f.dag_key = dag_key and f.stage = stage;
  if message is not null then
    insert into schedule_faults values (dag_key, stage, message, current_moment());
  end if;
end $$;
