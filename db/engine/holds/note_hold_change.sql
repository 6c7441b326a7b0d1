-- Has a task decided again, in one run or in all, once this transaction's changes can be seen. Takes no lock.
create or replace function millrace_engine.note_hold_change(dag_key integer, task_key integer, run_id text) returns void
language sql volatile as $$
  insert into hold_changes values (dag_key, task_key, run_id);
  select request_dags(array[dag_key]);
$$;
