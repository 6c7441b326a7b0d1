-- Has task instances that were decided again between two tries wait out what is left of their retry delays.
-- The caller holds the runs' locks.
create or replace function millrace_engine.resume_retries(retrying transition[]) returns void
language plpgsql as $$
declare
  one transition;
  wake_ups job[] := '{}';
begin
  foreach one in array retrying loop
    wake_ups := wake_ups || schedule_retry(one, coalesce((
      select p.end_date from past_tries p
      where (p.run_key, p.task_key, p.map_index) = (one.run_key, one.task_key, one.map_index)
      order by p.try_number desc limit 1
    ), '-infinity'));
  end loop;
  perform add_jobs(array(select distinct on (j.payload::text, j.due_at) j from unnest(wake_ups) j));
end $$;
