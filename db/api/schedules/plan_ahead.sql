-- until is anycompatible so that a quoted date arrives as text: see backfill().
create or replace function millrace.plan_ahead(dag_id text, until anycompatible) returns boolean
language plpgsql security definer set search_path = millrace_engine, pg_temp set datestyle = 'ISO' as $$
declare
  key integer := runnable_dag_key('operate_dags', dag_id);
  plan plans := (select p from plans p where p.dag_key = key);
  moment timestamptz := read_bound('until', until::text, coalesce(plan.schedule ->> 'timezone', 'UTC'));
  fault text := (select f.message from schedule_faults f where f.dag_key = key and f.stage = 'timetable');
  planned record;
begin
  select count(*) filter (where n.run_at > current_moment()) as upcoming, max(n.run_at) as last_run_at
  into planned from planned_runs n where n.dag_key = key;

  if plan.dag_key is null or plan.is_complete or greatest(planned.last_run_at, current_moment()) > moment then
    return true;
  elsif fault is not null then
    raise object_not_in_prerequisite_state using
      message = format('The DAG %L can''t be planned further: %s', dag_id, fault), hint = 'See millrace.schedule_errors.';
  -- MOST_UPCOMING in worker/scheduler/plan/extend.ts.
  elsif planned.upcoming >= 1000 then
    raise program_limit_exceeded using
      message = format('A plan holds at most 1000 upcoming runs, and those of %L reach %s', dag_id, iso_time(planned.last_run_at)),
      hint = 'Ask again nearer the time.';
  end if;

  if moment > coalesce(plan.wanted_until, '-infinity') then
    perform add_jobs(array[('review_plan', json_build_object('dagKey', key, 'until', moment), null)::job]);
    perform audit('plan_ahead', dag_id, details => jsonb_build_object('until', moment));
  end if;
  return false;
end $$;

comment on function millrace.plan_ahead is
'Has a scheduler add a DAG''s runs up to a date to millrace.upcoming_runs, at most 1000, so that they can be seen, held, skipped or moved. Returns true if they are all there already; otherwise commit, and ask again in a moment.';
