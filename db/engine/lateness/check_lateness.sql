-- Each scheduler's chore: judges the deadlines that have passed since the last check. Runs do nothing for it.
-- Returns the DAGs whose times of day it could not judge, for want of their zone.
-- Locks the one row of late_progress, so of any number of schedulers one raises each alarm. Locks no run.
create or replace function millrace_engine.check_lateness() returns text[]
language plpgsql set search_path = millrace_engine, pg_temp set jit = off set plan_cache_mode = force_custom_plan as $$
declare
  progress late_progress;
  moment timestamptz;
  watched watched_dag[];
begin
  select * into progress from late_progress for update skip locked;
  if not found then
    return '{}';
  end if;

  moment := current_moment();
  watched := array(select w from watched_dags(progress.checked_until) w);
  if cardinality(watched) > 0 then
    perform raise_late_alarms(watched, moment);
  end if;
  perform close_late_alarms(moment);
  update late_progress set checked_until = moment;
  return array(
    select d.dag_id from unnest(watched) w join dags d using (dag_key) where w.zone is null and w.alarms @? '$.*.time' order by 1
  );
end $$;
