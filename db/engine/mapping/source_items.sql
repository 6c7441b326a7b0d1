-- The elements of an upstream task's list, or the [key, value] pairs of its object.
-- Raises MR001 or MR002 when there is none because that task was skipped or did not succeed.
create or replace function millrace_engine.source_items(run_key bigint, source json) returns setof json
language plpgsql stable as $$
#variable_conflict use_variable
declare
  task_id text := source ->> 'taskId';
  path text[] := array(select json_array_elements_text(source -> 'path'));
  pulled record := read_xcom(run_key, (
    select n.task_key from task_names n
    where n.dag_key = (select r.dag_key from runs r where r.run_key = run_key) and n.task_id = task_id
  ), coalesce(source ->> 'key', 'return_value'), null);
  list json := pulled.value #> path;
begin
  if pulled.state = 'skipped' then
    raise sqlstate 'MR001';
  elsif pulled.state is distinct from 'success' then
    raise sqlstate 'MR002';
  elsif json_typeof(list) = 'array' then
    return query select json_array_elements(list);
  elsif json_typeof(list) = 'object' then
    return query select json_build_array(e.key, e.value) from json_each(list) e;
  else
    raise invalid_parameter_value using message = format(
      'Can''t map over the result of %s%s: it is %s, not a list',
      to_json(task_id), ' at ' || nullif(array_to_string(path, '.'), ''), coalesce(left(without_seals(list::jsonb)::text, 80), 'missing')
    );
  end if;
end $$;
