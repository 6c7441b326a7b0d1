-- Closes the alarms whose runs have got there or never will, and ties an alarm to its run once that is made.
-- Locks those alarms, and passes over any that someone else holds.
create or replace function millrace_engine.close_late_alarms(moment timestamptz) returns void
language sql as $$
  with changed as (
    select a.alarm_key, r.run_key, o.outcome,
      case o.outcome when 'started' then r.start_date when 'ended' then r.end_date when 'dropped' then moment end as closed_at
    from late_alarms a
    left join lateral (select * from runs r where (r.dag_key, r.run_id) = (a.dag_key, a.run_id) offset 0) r on true
    cross join lateral (
      select case
        when a.kind = 'not_started' and r.start_date is not null then 'started'
        when r.end_date is not null then 'ended'
        when r.run_key is null and a.run_id not in (select u.run_id from unmade_runs(a.dag_key, moment) u) then 'dropped'
      end::alarm_outcome
    ) o (outcome)
    where a.closed_at is null and (o.outcome is not null or a.run_key is distinct from r.run_key)
    for no key update of a skip locked
  )
  update late_alarms a set run_key = c.run_key, outcome = c.outcome, closed_at = c.closed_at
  from changed c where a.alarm_key = c.alarm_key;

  -- The others go with their runs.
  delete from late_alarms where alarm_key in (
    select a.alarm_key from late_alarms a where a.run_key is null and a.closed_at < moment - interval '90 days'
    for update skip locked
  );
$$;
