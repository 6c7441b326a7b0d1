create or replace function millrace_engine.may_see_dag(dag_key integer) returns boolean
language sql stable as $$
  select may('read_dags') or dag_key in (select granted_keys('dag'))
$$;
