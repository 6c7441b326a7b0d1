-- Asks the next exchange to look at these DAGs: see tend_dags(). Takes no lock.
create or replace function millrace_engine.request_dags(dag_keys integer[]) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
begin
  insert into dag_requests (dag_key) select unnest(dag_keys);
  if found then
    perform wake_workers();
  end if;
end $$;
