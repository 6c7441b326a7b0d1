-- Airflow's rule. With backoff, the delay doubles with each try, and a fixed jitter stretches it by up to as much
-- again. It never passes maxRetryDelay, or a day.
create or replace function millrace_engine.retry_delay_of(task tasks, failed_tries integer, jitter_seed text)
returns interval
language sql immutable as $$
  select case when not task.retry_backoff then task.retry_delay else least(
    make_interval(secs => least(base.seconds + abs(hashtext(jitter_seed)::bigint) % base.seconds, 86400)),
    task.max_retry_delay
  ) end
  from (
    select greatest(1, least(86400, ceil(extract(epoch from task.retry_delay) * 2 ^ least(failed_tries - 1, 40))))::bigint
  ) base (seconds)
$$;
