create table late_alarms (dag_key integer not null references dags on delete cascade, run_key bigint);
