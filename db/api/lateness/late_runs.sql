create or replace view millrace.late_runs as
select d.dag_id, a.run_id, a.kind::text, a.deadline, a.raised_at, a.message, a.closed_at is null as is_open,
  a.closed_at, a.outcome::text, a.logical_date, a.due_at, a.run_key is not null as has_run
from late_alarms a
join dags d on d.dag_key = a.dag_key;

comment on view millrace.late_runs is 'The alarms that DAGs'' late options have raised, at most one of each kind for a run.';
comment on column millrace.late_runs.kind is 'not_started, not_ended or slow.';
comment on column millrace.late_runs.deadline is 'When it should have started or ended, or when it became slow.';
comment on column millrace.late_runs.message is 'What was late and how it stood, when the alarm was raised.';
comment on column millrace.late_runs.is_open is 'The run has yet to get there. A scheduler closes an alarm within seconds.';
comment on column millrace.late_runs.outcome is 'Why it closed: started, ended, or dropped for a run that will not be made.';
comment on column millrace.late_runs.due_at is 'When the run was planned for, or else triggered. Deadlines count from here.';
comment on column millrace.late_runs.has_run is 'False while the run has not been made, and so is not in millrace.dag_runs.';
