create or replace function millrace_engine.dag_key_of(dag_id text) returns integer
language plpgsql stable as $$
declare
  found_key integer := (select d.dag_key from dags d where d.dag_id = dag_key_of.dag_id);
begin
  if found_key is null then
    perform refuse_unknown_dag(dag_id);
  end if;
  return found_key;
end $$;
