-- Only an outage is a surprise, and it is news for a day.
create or replace function millrace_engine.check_missed_intervals() returns setof problem
language sql as $$
  select 'missed_intervals', d.dag_id,
    format('An outage made it pass over logical dates from %s to %s', min(m.logical_date), max(m.last_logical_date)),
    format('select millrace.backfill(%L, %L, %L)', d.dag_id, iso_time(min(m.logical_date)), iso_time(max(m.last_logical_date))),
    d.dag_key, false
  from millrace.missed_intervals m join dags d using (dag_id)
  where m.reason = 'outage' and m.passed_at > (select current_moment() - interval '1 day') and not d.is_removed
  group by d.dag_key
$$;
