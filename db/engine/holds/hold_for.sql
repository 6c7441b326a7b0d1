-- The hold or skip that applies to a task in the run with this id, if any. One for that run overrules one for all.
create or replace function millrace_engine.hold_for(task_key integer, run_id text) returns holds
language plpgsql stable as $$
#variable_conflict use_variable
declare
  hold holds;
begin
  select * into hold from holds h where h.task_key = task_key and h.run_id = run_id;
  if not found then
    select * into hold from holds h where h.task_key = task_key and h.run_id is null;
  end if;
  if hold.action = 'pass' then
    return null;
  end if;
  return hold;
end $$;
