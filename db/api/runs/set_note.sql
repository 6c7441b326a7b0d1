create or replace function millrace.set_note(
  dag_id text, run_id text, note text, task_id text default null, map_index integer default -1
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  run_key bigint := authorized_run_key('operate_dags', dag_id, run_id);
  task_key integer := case when task_id is not null then task_key_of(dag_id, task_id) else 0 end;
begin
  perform check_length('A note', note);
  if task_id is not null then
    perform check_instances_exist(run_key, array[task_key], array[map_index]);
  elsif map_index is distinct from -1 then
    raise invalid_parameter_value using message = 'A map index needs a task', hint = 'Give task_id too, or neither.';
  end if;
  delete from notes n where (n.run_key, n.task_key, n.map_index) = (run_key, task_key, map_index);
  insert into notes select run_key, task_key, map_index, note where note <> ''
  on conflict on constraint notes_pkey do update set note = excluded.note;
  perform audit('set_note', dag_id, run_id, task_id, details => jsonb_build_object('map_index', nullif(map_index, -1)));
end $$;

comment on function millrace.set_note is 'Sets the note on a run, or on one of its task instances. A null or empty note removes it.';
