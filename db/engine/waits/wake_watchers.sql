-- The job that checks watches: all those on a run that has changed, or one that has just begun.
-- A new one is checked under its target's lock, as a change in progress there may not have seen it.
-- Every wait for a run's lock is brief, so their order doesn't matter.
create or replace function millrace_engine.wake_watchers(payload json) returns void
language plpgsql set search_path = millrace_engine, pg_temp set enable_seqscan = off set jit = off as $$
declare
  wait waits;
  event json;
  is_done boolean := true;
  is_new boolean := payload -> 'watchedRunKey' is null;
begin
  for wait in
    select w.* from runs r cross join watchers_of(r.dag_key, r.run_id, r.logical_date) w
    where r.run_key = (payload ->> 'watchedRunKey')::bigint
    union all
    select * from waits w
    where w.run_key = (payload ->> 'runKey')::bigint and w.task_key = (payload ->> 'taskKey')::integer
      and w.map_index = (payload ->> 'mapIndex')::integer and w.watch is not null
  loop
    if is_new then
      is_done := lock_runs(watched_runs(wait), false) = '{}';
    end if;
    event := (
      select e from unnest(watched_runs(wait)) k cross join watch_event(wait.watch, k) e where e is not null limit 1
    );
    if event is null and is_new and is_done and watches_passing_state(wait.watch) then
      perform add_jobs(array[('wake_watchers', payload, current_moment() + interval '1 second')::job]);
    end if;
    continue when event is null;
    if lock_runs(array[wait.run_key], is_done) = '{}' then
      perform end_wait(wait, event);
    else
      is_done := false;
    end if;
  end loop;

  if not is_done then
    perform try_job_again('wake_watchers', payload);
  end if;
end $$;
