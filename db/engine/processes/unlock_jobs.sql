-- graphile-worker would leave the jobs of a dead pool locked for four hours.
create or replace function millrace_engine.unlock_jobs(job_pools text[]) returns void
language sql set search_path = millrace_engine, pg_temp as $$
  select millrace_jobs.force_unlock_workers(job_pools) where cardinality(job_pools) > 0
$$;
