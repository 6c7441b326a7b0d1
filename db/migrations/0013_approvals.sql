create table approval_requests (run_key bigint not null, task_key integer not null);
