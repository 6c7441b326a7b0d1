-- Ends an exchange that is still in progress for a worker that has given up on it, or has been lost.
-- It may be stuck sending its reply to a frozen worker, with runs locked.
create or replace function millrace_engine.cut_off_exchange(worker_key integer) returns void
language sql volatile as $$
  select pg_terminate_backend(l.pid) from pg_locks l
  where l.locktype = 'advisory' and l.database = (select oid from pg_database where datname = current_database())
    and l.classid = lock_id('worker')::oid and l.objid = worker_key::oid and l.objsubid = 2 and l.pid <> pg_backend_pid()
$$;
