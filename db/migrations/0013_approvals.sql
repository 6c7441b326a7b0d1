-- What an approval task has asked, and what came of it. Each try asks once, so a clear leaves the earlier answer on record.
create table approval_requests (
  run_key bigint not null,
  task_key integer not null,
  map_index integer not null,
  try_number integer not null,
  state text not null default 'pending'
    constraint approval_state_is_known check (state in ('pending', 'approved', 'rejected', 'expired', 'withdrawn')),
  -- By name, since the role may be made, or made again, while the request is open.
  role text not null,
  barred_user text,
  subject text not null,
  body text,
  form jsonb not null,
  on_reject text not null,
  on_deadline text not null,
  requested_at timestamptz not null,
  deadline timestamptz,
  decided_at timestamptz,
  decided_by text,
  answers jsonb,
  comment text,
  primary key (run_key, task_key, map_index, try_number),
  constraint only_an_open_request_has_no_end check ((state = 'pending') = (decided_at is null))
);

create index open_requests on approval_requests (requested_at) where state = 'pending';

-- A request is pending exactly as long as its task has such a wait: see withdraw_approval().
alter table waits add column is_approval boolean not null default false;
