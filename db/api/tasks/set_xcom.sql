-- Locks the run, so that a worker puts its own write aside for later rather than wait for this row.
create or replace function millrace.set_xcom(
  dag_id text, run_id text, task_id text, key text, value jsonb, map_index integer default -1,
  must_exist boolean default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  run_key bigint := authorized_run_key('operate_dags', dag_id, run_id);
  task_key integer := task_key_of(dag_id, task_id);
begin
  if coalesce(length(key), 0) not between 1 and 512 then
    raise invalid_parameter_value using
      message = 'An XCom key has 1 to 512 characters', hint = 'What a task returns has the key return_value.';
  elsif value is null then
    raise null_value_not_allowed using
      message = format('The XCom %L needs a value', key), hint = 'JSON''s null is ''null''. To remove it, call millrace.delete_xcom().';
  end if;
  perform check_json_size(format('The value for %L', key), value, 16);
  perform seize_run(run_key);
  perform check_instances_exist(run_key, array[task_key], array[map_index]);
  perform check_existence('XCom', key, exists (
    select from xcoms x where (x.run_key, x.task_key, x.map_index, x.key) = (run_key, task_key, map_index, key)
  ), must_exist);
  insert into xcoms values (run_key, task_key, map_index, key, value::json)
  on conflict on constraint xcoms_pkey do update set value = excluded.value;
  perform audit('set_xcom', dag_id, run_id, task_id, key, jsonb_build_object('map_index', nullif(map_index, -1)));
end $$;

comment on function millrace.set_xcom is
'Creates or replaces an XCom of a task instance. Tasks that start afterwards read it. A new try of the task itself starts with none. must_exist true only changes, and false only creates.';
