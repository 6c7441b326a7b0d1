-- Tells workers that there may be something to do. PostgreSQL sends equal notifications once per transaction.
create or replace function millrace_engine.wake_workers() returns void
language sql volatile as $$
  select pg_notify('millrace_work', '')
$$;
