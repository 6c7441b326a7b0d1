-- A time as Airflow writes it in run ids, whatever the session's zone.
create or replace function millrace_engine.iso_time(moment timestamptz) returns text
language sql stable as $$
  select replace(to_char(moment at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US'), '.000000', '') || '+00:00'
$$;
