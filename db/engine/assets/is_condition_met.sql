-- Whether the events that a DAG has yet to consume meet a condition.
create or replace function millrace_engine.is_condition_met(dag_key integer, condition jsonb) returns boolean
language plpgsql stable as $$
#variable_conflict use_variable
begin
  if jsonb_typeof(condition) = 'string' then
    return exists (select from asset_deliveries e where e.dag_key = dag_key and e.uri = condition #>> '{}');
  elsif condition ? 'all' then
    return not exists (select from jsonb_array_elements(condition -> 'all') c where not is_condition_met(dag_key, c));
  end if;
  return exists (select from jsonb_array_elements(condition -> 'any') c where is_condition_met(dag_key, c));
end $$;
