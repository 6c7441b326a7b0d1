create table calendars (calendar_key integer generated always as identity primary key);
create table calendar_days (calendar_key integer not null references calendars on delete cascade);
create table plan_changes (dag_key integer not null references dags on delete cascade);
