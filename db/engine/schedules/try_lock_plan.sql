-- Locks a DAG's plan, if it has one, and says false if somebody else holds it: perhaps for long, from psql.
create or replace function millrace_engine.try_lock_plan(dag_key integer) returns boolean
language plpgsql as $$
#variable_conflict use_variable
begin
  perform from plans p where p.dag_key = dag_key for no key update skip locked;
  return found or not exists (select from plans p where p.dag_key = dag_key);
end $$;
