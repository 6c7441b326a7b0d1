-- When a sweeper may declare a process lost. After an outage everyone's lease looks stale, so the sweeper must
-- itself have been connected for a whole lease.
create or replace function millrace_engine.lease_end(process processes, sweeper_connected_since timestamptz)
returns timestamptz
language sql stable as $$
  select greatest(process.renewed_at, sweeper_connected_since) + process.lease
$$;
