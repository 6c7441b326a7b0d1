-- The ids of the tasks in a group of a DAG's current version, and in the groups inside it. Locks nothing.
create or replace function millrace_engine.answer_group_tasks(asker attempts, question json) returns json
language plpgsql stable as $$
declare
  target integer := dag_key_of(question ->> 'dagId');
  version dag_versions := (select v from dags d join dag_versions v using (version_key) where d.dag_key = target);
  task_ids json;
begin
  with recursive inside (group_id) as (
    select question ->> 'groupId'
    union
    select g ->> 'groupId' from inside i join jsonb_array_elements(version.task_groups) g on g ->> 'parentId' = i.group_id
  )
  select json_agg(n.task_id order by t.position) into task_ids
  from tasks t join inside i using (group_id) join task_names n using (task_key)
  where t.version_key = version.version_key;

  if task_ids is null then
    raise no_data_found using
      message = format('DAG %L has no tasks in a group %L', question ->> 'dagId', question ->> 'groupId'),
      hint = 'See group_id in millrace.tasks.';
  end if;
  return json_build_object('taskIds', task_ids);
end $$;
