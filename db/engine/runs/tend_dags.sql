-- Answers a bounded number of requests. One that can't be finished now goes to the back of the line.
create or replace function millrace_engine.tend_dags() returns void
language plpgsql as $$
declare
  requested integer;
begin
  for requested in
    with taken as (
      delete from dag_requests
      where ctid = any (array(select ctid from dag_requests order by request_key limit 250 for update skip locked))
      returning dag_key
    )
    select distinct dag_key from taken
  loop
    if not tend_dag(requested) then
      insert into dag_requests (dag_key) values (requested);
    end if;
  end loop;
end $$;
