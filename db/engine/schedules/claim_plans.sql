-- Hands a planner the plans that need more intervals. If it doesn't store them, they are handed out again.
-- Locks plans, and skips those that are locked.
create or replace function millrace_engine.claim_plans(is_custom boolean, most integer)
returns table (
  dag_key integer, version_key integer, revision integer, schedule jsonb, now_at timestamptz,
  planned_through timestamptz, settled_until timestamptz, upcoming integer,
  wanted_until timestamptz, planned_end timestamptz, calendar_settled_until timestamptz
)
language plpgsql set search_path = millrace_engine, pg_temp set jit = off set enable_seqscan = off as $$
#variable_conflict use_column
declare
  moment timestamptz := current_moment();
begin
  return query
  with chosen as materialized (
    select p.dag_key from plans p
    where p.extend_at <= moment and (p.schedule #>> '{timetable,kind}' = 'custom') = is_custom
    order by p.extend_at limit most
    for no key update skip locked
  ), claimed as (
    update plans p set extend_at = moment + case when is_custom then interval '1 minute' else '10 seconds' end
    from chosen c where p.dag_key = c.dag_key
    returning p.*
  )
  select p.dag_key, p.version_key, p.revision, p.schedule, moment,
    greatest(n.planned_through, p.passed_logical_date),
    greatest(p.covered_until, case when not p.catches_up then p.passed_until end),
    n.upcoming,
    greatest(
      case when p.wanted_until > moment then p.wanted_until end,
      (select max(c.original_run_at) from plan_changes c where c.dag_key = p.dag_key and not (c.is_passed or c.is_done))
    ),
    case when p.calendar is not null then coalesce(n.planned_end, p.passed_until) end,
    p.calendar_settled_until
  from claimed p, lateral (
    select max(coalesce(n.last_logical_date, n.logical_date)) as planned_through, max(n.interval_end) as planned_end,
      count(*) filter (where n.run_at > moment)::integer as upcoming
    from planned_runs n where n.dag_key = p.dag_key
  ) n;
end $$;
