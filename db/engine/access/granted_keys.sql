-- The keys of the DAGs that the caller sees by id or tag, or of their versions or tasks. For row_rules().
create or replace function millrace_engine.granted_keys(kind text) returns setof integer
language plpgsql stable rows 100 security definer set search_path = millrace_engine, pg_temp as $$
declare
  dag_keys integer[] := array(select g.dag_key from granted_dags('read_dags') g);
begin
  case kind
    when 'dag' then return query select unnest(dag_keys);
    when 'version' then return query select v.version_key from dag_versions v where v.dag_key = any (dag_keys);
    when 'task' then return query select n.task_key from task_names n where n.dag_key = any (dag_keys);
  end case;
end $$;
