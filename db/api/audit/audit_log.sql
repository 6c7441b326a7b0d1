create or replace view millrace.audit_log as
select e.audit_key as audit_id, e.logged_at, e.username, e.database_login, e.door, e.action,
  e.dag_id, e.run_id, e.task_id, e.subject, e.details
from audit_events e;

comment on view millrace.audit_log is 'Every change made through the millrace schema, and every login: who, what, and by which door.';
comment on column millrace.audit_log.username is 'Null when the database''s owner acted as itself.';
comment on column millrace.audit_log.database_login is 'The PostgreSQL login that the connection used.';
comment on column millrace.audit_log.door is 'sql, cli, graphql, rest, console, or task for a DAG that triggered another.';
comment on column millrace.audit_log.action is 'The name of the function that was called.';
comment on column millrace.audit_log.subject is 'The pool, variable, connection, asset, user or role that it was about.';
comment on column millrace.audit_log.details is 'The call''s other arguments, without any that could hold a secret.';
