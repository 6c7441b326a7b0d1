-- Lets a DAG's tasks go on whose previous run now allows it. Returns false if one's run was locked.
-- A task may be skipped while it waits, so a run that has ended can still have a wait to drop.
-- The caller holds the DAG's try-lock; this waits for no lock.
create or replace function millrace_engine.release_from_past(dag_key integer) returns boolean
language plpgsql as $$
#variable_conflict use_variable
declare
  held record;
  run runs;
  is_done boolean := true;
begin
  for held in select w.run_key, w.task_key from waits w where w.kind = 'past' and w.dag_key = dag_key loop
    select * into run from runs r where r.run_key = held.run_key;
    continue when run.state = 'queued' or (run.state = 'running' and past_blocker(run, held.task_key) is not null);
    if lock_runs(array[held.run_key], false) <> '{}' then
      is_done := false;
      continue;
    end if;

    -- A clear may have come before the lock.
    select * into run from runs r where r.run_key = held.run_key;
    continue when run.state = 'queued' or (run.state = 'running' and past_blocker(run, held.task_key) is not null);
    delete from waits w where w.run_key = held.run_key and w.task_key = held.task_key and w.kind = 'past';
    if found and run.state = 'running' then
      perform propagate('{}', array[(run.run_key, run.version_key, held.task_key, -1, 0, 0, past_met_bit())::signal]);
    end if;
  end loop;
  return is_done;
end $$;
