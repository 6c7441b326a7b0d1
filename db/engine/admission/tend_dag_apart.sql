-- Answers a DAG's request so that an error harms no other: it is noted, and tried again in a few seconds.
-- Waits for no lock.
create or replace function millrace_engine.tend_dag_apart(dag_key integer) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  if not tend_dag(dag_key) then
    insert into dag_requests (dag_key) values (dag_key);
  end if;
exception when others then
  raise warning 'Millrace can''t start runs of DAG %: %', (select d.dag_id from dags d where d.dag_key = dag_key), sqlerrm;
  delete from dag_requests where ctid = any (array(
    select q.ctid from dag_requests q where q.dag_key = dag_key and q.fault is not null for update skip locked
  ));
  insert into dag_requests (dag_key, fault, retry_at) values (dag_key, sqlerrm, current_moment() + interval '5 seconds');
end $$;
