-- Undoes park_runs(). Returns false if some rows were locked. Waits for no lock.
create or replace function millrace_engine.unpark_dag(dag_key integer) returns boolean
language plpgsql as $$
begin
  if not exists (select from ready where lane > array[-dag_key] and lane < array[1 - dag_key]) then
    return true;
  end if;
  update ready set lane = lane[2:]
  where ctid = any (array(
    select ctid from ready where lane > array[-dag_key] and lane < array[1 - dag_key] for update skip locked
  ));
  return not exists (select from ready where lane > array[-dag_key] and lane < array[1 - dag_key]);
end $$;
