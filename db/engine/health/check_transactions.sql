-- Other users' start times are hidden, so age is also counted in transactions. A query's text is never shown.
-- Every snapshot reaches back to the oldest transaction that has written, so only one that is older is itself to blame.
create or replace function millrace_engine.check_transactions() returns setof problem
language sql as $$
  select 'old_transaction', 'pid ' || a.pid,
    format('%s has had a transaction open %s (%s). Dead rows pile up behind it, and runs that it changed stand still',
      a.usename || coalesce(' in ' || nullif(a.application_name, ''), ''),
      coalesce('since ' || date_trunc('second', a.xact_start), format('while %s others began', held.age)),
      concat_ws(', ', 'backend_xid ' || a.backend_xid, 'backend_xmin ' || a.backend_xmin)),
    format('Have it commit or roll back, or as that user or a superuser: select pg_terminate_backend(%s)', a.pid),
    null::integer, true
  from pg_stat_activity a,
    age(pg_snapshot_xmin(pg_current_snapshot())::xid) oldest_writer,
    lateral (select greatest(age(a.backend_xid), case when age(a.backend_xmin) > oldest_writer then age(a.backend_xmin) end) as age) held
  -- Autovacuum has no user.
  where a.datname = current_database() and a.usename is not null and held.age is not null
    and (
      held.age >= health_limit('transaction_count', '10000')::integer
      -- The server's clock, since that is what set xact_start.
      or a.xact_start < clock_timestamp() - health_limit('transaction_age', '5 minutes')::interval
    )
$$;
