-- A look at a run's failing groups costs as much as the run is large, and each end of a task asks for one. So a large
-- run gets one at intervals that grow with it. Says whether this one has to wait. The caller holds the run's lock.
create or replace function millrace_engine.put_off_review(run_key bigint) returns boolean
language plpgsql as $$
#variable_conflict use_variable
declare
  small_run constant integer := 200;
  due timestamptz := (select v.due_at from group_reviews v where v.run_key = run_key);
  size integer;
begin
  if due > current_moment() then
    return true;
  elsif due is not null then
    delete from group_reviews v where v.run_key = run_key;
    return false;
  end if;

  size := (select count(*) from task_instances ti where ti.run_key = run_key);
  if size <= small_run then
    return false;
  end if;
  due := current_moment() + size * interval '1 millisecond';
  insert into group_reviews values (run_key, due);
  perform add_jobs(array[('wake_tasks', json_build_object('runKey', run_key), due)::job]);
  return true;
end $$;
