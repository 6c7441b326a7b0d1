create or replace function millrace_engine.register_process(
  role process_role, hostname text, pid integer, lease_seconds float8, slots integer default null, queues text[] default null,
  executors text[] default null
) returns integer
language sql set search_path = millrace_engine, pg_temp as $$
  insert into processes (role, hostname, pid, slots, queues, executors, lease, started_at, connected_since, renewed_at)
  select role, hostname, pid, slots, queues, case role when 'worker' then coalesce(executors, '{local}') end,
    make_interval(secs => lease_seconds), moment, moment, moment
  from current_moment() moment
  returning process_key
$$;
