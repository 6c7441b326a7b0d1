-- Refuses a caller who lacks a permission, for one DAG if one is given. Every public function starts with this.
-- A DAG that the caller can't see gets the same answer as one that doesn't exist.
create or replace function millrace_engine.authorize(permission text, dag_id text default null) returns void
language plpgsql stable as $$
#variable_conflict use_variable
begin
  if may(permission) or dag_id in (select g.dag_id from granted_dags(permission) g) then
    return;
  end if;
  perform require_caller();
  if dag_id is not null and not may('read_dags') and dag_id not in (select g.dag_id from granted_dags('read_dags') g) then
    perform refuse_unknown_dag(dag_id);
  end if;
  raise insufficient_privilege using
    message = format('You lack the permission %s%s', permission, ' for the DAG ' || quote_literal(dag_id)),
    hint = 'Ask an admin for a role that has it. millrace.my_permissions lists yours.';
end $$;
