-- The id that Millrace gives a run, as Airflow does.
create or replace function millrace_engine.run_id_for(run_type run_type, moment timestamptz) returns text
language sql stable as $$
  select run_type::text || '__' || iso_time(moment)
$$;
