-- Locks nothing. The worker hears of it by NOTIFY, or else when it next renews its lease.
create or replace function millrace.drain_worker(worker_id integer) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
declare
  target processes;
begin
  perform authorize('operate_system');
  select * into target from processes p where p.process_key = worker_id;
  if not found then
    raise no_data_found using message = format('There is no worker %s', coalesce(worker_id::text, 'null')), hint = 'See millrace.workers.';
  elsif target.role <> 'worker' then
    raise invalid_parameter_value using
      message = format('Process %s is a scheduler, not a worker', worker_id), hint = 'It holds no tasks. Stop it with SIGTERM.';
  elsif target.state <> 'alive' then
    raise object_not_in_prerequisite_state using
      message = format('Worker %s has ended already', worker_id), hint = 'See millrace.workers for those that are alive.';
  end if;
  insert into drain_requests values (worker_id, current_moment());
  perform pg_notify('millrace_work', 'drain ' || worker_id);
  perform audit('drain_worker', subject => worker_id::text, details => jsonb_build_object('hostname', target.hostname, 'pid', target.pid));
end $$;

comment on function millrace.drain_worker is
'Has a worker claim no more tasks, finish those that it runs, and exit. In standalone only the worker ends, and the rest goes on.';
