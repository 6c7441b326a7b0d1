-- Undoes park_runs() for the rows that no hold stops. Returns false if some were locked. Waits for no lock.
create or replace function millrace_engine.unpark_dag(dag_key integer) returns boolean
language plpgsql as $$
declare
  parked tid[] := array(
    select q.ctid from ready q
    where q.lane > array[-dag_key] and q.lane < array[1 - dag_key] and (
      (select true from holds h where h.task_key = q.task_key limit 1) is null or not stops_next_try(q.run_key, q.task_key, q.map_index)
    )
  );
  moved integer;
begin
  if parked = '{}' then
    return true;
  end if;
  update ready set lane = lane[2:] where ctid = any (array(select ctid from ready where ctid = any (parked) for update skip locked));
  get diagnostics moved = row_count;
  return moved = cardinality(parked);
end $$;
