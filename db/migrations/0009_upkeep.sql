-- Apart from processes, and with no key to wait on, so that an open transaction holds up no lease.
create table drain_requests (
  process_key integer not null,
  requested_at timestamptz not null
);
