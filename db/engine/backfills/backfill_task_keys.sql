-- The keys of the tasks that a backfill is limited to, or null for all of them.
create or replace function millrace_engine.backfill_task_keys(dag dags, task_ids text[]) returns integer[]
language plpgsql stable as $$
declare
  chosen record;
begin
  select array_agg(distinct t.task_key) as task_keys,
    string_agg(quote_nullable(id), ', ') filter (where t.task_key is null) as unknown
  into chosen
  from unnest(task_ids) id
  left join task_names n on n.dag_key = dag.dag_key and n.task_id = id
  left join tasks t on t.version_key = dag.version_key and t.task_key = n.task_key;

  if chosen.unknown is not null then
    raise no_data_found using
      message = format('The DAG %L has no task %s', dag.dag_id, chosen.unknown),
      hint = 'See millrace.tasks.';
  elsif cardinality(task_ids) = 0 then
    raise invalid_parameter_value using
      message = 'task_ids is empty, so nothing would run', hint = 'Leave it out to run every task.';
  end if;
  return chosen.task_keys;
end $$;
