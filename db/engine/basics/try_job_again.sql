-- For a job that met a lock, or has no room yet. Failing it would work too, but graphile-worker's own retries soon take hours.
create or replace function millrace_engine.try_job_again(name text, payload json) returns void
language sql volatile set search_path = millrace_engine, pg_temp as $$
  select add_jobs(array[(name, payload, current_moment() + interval '200 milliseconds')::job])
$$;
