create or replace function millrace_engine.answer_xcom_push(asker attempts, question json) returns json
language plpgsql as $$
begin
  if length(question ->> 'key') not between 1 and 512 then
    raise invalid_parameter_value using message = 'An XCom key has 1 to 512 characters';
  end if;
  perform fence_write(asker);
  insert into xcoms values (asker.run_key, asker.task_key, asker.map_index, question ->> 'key', (question ->> 'value')::json)
  on conflict (run_key, task_key, map_index, key) do update set value = excluded.value;
  return '{}';
end $$;
