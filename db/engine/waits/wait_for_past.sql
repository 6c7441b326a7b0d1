-- Has tasks wait, with all their items, until release_from_past() finds that the previous run allows them.
-- The caller holds the runs' locks.
create or replace function millrace_engine.wait_for_past(held transition[]) returns void
language plpgsql as $$
begin
  with waiting as (
    insert into waits (run_key, task_key, map_index, dag_key, kind)
    select h.run_key, h.task_key, -1, (select r.dag_key from runs r where r.run_key = h.run_key), 'past'
    from (select distinct run_key, task_key from unnest(held)) h
    on conflict do nothing
    returning dag_key
  )
  insert into dag_requests (dag_key) select distinct dag_key from waiting;
end $$;
