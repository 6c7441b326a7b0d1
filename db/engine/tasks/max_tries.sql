-- The number of the last try that a task instance may make, unless another worker is lost.
create or replace function millrace_engine.max_tries(
  cleared_tries integer, lost_tries integer, retries integer, lost_worker_retries integer
) returns integer
language sql immutable
return cleared_tries + least(lost_tries, lost_worker_retries) + retries + 1;
