-- Adds background jobs in one call, since each call notifies. A null due_at is now.
-- Jobs have no key: a key shared between transactions would make one wait for the other.
create or replace function millrace_engine.add_jobs(jobs job[]) returns void
language plpgsql as $$
declare
  -- Read in this order, so that a pause between the two makes a job late and never early.
  moment timestamptz := current_moment();
  clock_offset interval := clock_timestamp() - moment;
begin
  if cardinality(jobs) > 0 then
    perform millrace_jobs.add_jobs(array(
      select (j.name, j.payload, null, j.due_at + clock_offset, 1000, null, null, null)::millrace_jobs.job_spec
      from unnest(jobs) j
    ));
  end if;
end $$;
