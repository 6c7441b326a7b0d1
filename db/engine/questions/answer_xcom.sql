-- Reads from the asker's run, or from another DAG's run with the same logical date. With includePriorDates it
-- takes the latest run up to that date that has the value. Within a mapped group an item reads its own sibling.
create or replace function millrace_engine.answer_xcom(asker attempts, question json) returns json
language plpgsql stable as $$
declare
  own runs := (select r from runs r where r.run_key = asker.run_key);
  source_dag integer := case when question ->> 'dagId' is null then own.dag_key else dag_key_of(question ->> 'dagId') end;
  source_task integer := (select n.task_key from task_names n where n.dag_key = source_dag and n.task_id = question ->> 'taskId');
  source_index integer := question ->> 'mapIndex';
  source_run bigint := asker.run_key;
  pulled record;
begin
  if source_index is null and asker.map_index >= 0 and (
    select count(distinct t.scope_key) = 1 and count(t.scope_key) = count(*) from tasks t
    where t.version_key = asker.version_key and t.task_key in (asker.task_key, source_task)
  ) and source_dag = own.dag_key then
    source_index := asker.map_index;
  end if;

  if (question ->> 'includePriorDates')::boolean then
    source_run := (
      select r.run_key from runs r
      where r.dag_key = source_dag and r.logical_date <= own.logical_date
        and (select true from xcoms x where x.run_key = r.run_key and x.task_key = source_task and x.key = question ->> 'key' limit 1)
      order by r.logical_date desc, r.run_key desc limit 1
    );
  elsif source_dag <> own.dag_key then
    source_run := (select max(r.run_key) from runs_dated(source_dag, own.logical_date) r);
  end if;

  pulled := read_xcom(source_run, source_task, question ->> 'key', source_index);
  return case when pulled.value is null then json_build_object('state', pulled.state, 'isList', pulled.is_list)
    else json_build_object('state', pulled.state, 'isList', pulled.is_list, 'value', pulled.value) end;
end $$;
