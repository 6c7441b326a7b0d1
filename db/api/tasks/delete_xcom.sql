-- Locks the run, as set_xcom() does.
create or replace function millrace.delete_xcom(dag_id text, run_id text, task_id text, key text, map_index integer default -1)
returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  run_key bigint := authorized_run_key('operate_dags', dag_id, run_id);
  task_key integer := task_key_of(dag_id, task_id);
begin
  perform seize_run(run_key);
  delete from xcoms x where (x.run_key, x.task_key, x.map_index, x.key) = (run_key, task_key, map_index, key);
  if not found then
    raise no_data_found using message = format('This task instance has no XCom %L', key), hint = 'See millrace.xcoms.';
  end if;
  perform audit('delete_xcom', dag_id, run_id, task_id, key, jsonb_build_object('map_index', nullif(map_index, -1)));
end $$;

comment on function millrace.delete_xcom is 'Deletes one XCom of a task instance.';
