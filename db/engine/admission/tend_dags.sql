-- Answers a bounded number of requests. One that can't be finished now goes to the back of the line.
-- All share one subtransaction, and only after an error does each DAG get its own. Returns whether any was finished.
create or replace function millrace_engine.tend_dags() returns boolean
language plpgsql as $$
declare
  requested integer[];
  one integer;
  finished_any boolean := false;
begin
  with taken as (
    delete from dag_requests
    where ctid = any (array(
      select ctid from dag_requests where retry_at is null or retry_at <= current_moment()
      order by request_key limit 250 for update skip locked
    ))
    returning dag_key
  )
  select coalesce(array_agg(distinct dag_key), '{}') into requested from taken;

  begin
    foreach one in array requested loop
      if tend_dag(one) then
        finished_any := true;
      else
        insert into dag_requests (dag_key) values (one);
      end if;
    end loop;
  exception when others then
    perform tend_dag_apart(dag_key) from unnest(requested) dag_key;
  end;
  return finished_any;
end $$;
