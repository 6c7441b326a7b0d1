-- Records a change in its own transaction, so an entry exists exactly if the change does.
-- Details never hold a value that could be a secret, such as a variable's or a run's conf.
create or replace function millrace_engine.audit(
  action text, dag_id text default null, run_id text default null, task_id text default null,
  subject text default null, details jsonb default '{}', username text default null
) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  insert into audit_events (logged_at, username, database_login, door, action, dag_id, run_id, task_id, subject, details)
  values (
    current_moment(), coalesce(username, caller_name()), session_user,
    caller_door(), action, dag_id, run_id, task_id, subject, jsonb_strip_nulls(details)
  );
end $$;
