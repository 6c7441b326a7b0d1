create or replace function millrace_engine.task_keys_of(dag_id text, task_ids text[]) returns integer[]
language sql stable as $$
  select case when task_ids is not null then array(select task_key_of(dag_id, task_id) from unnest(task_ids) task_id) end
$$;
