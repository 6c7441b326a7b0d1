create or replace function millrace_engine.last_past_try(run_key bigint, task_key integer, map_index integer)
returns integer
language plpgsql stable as $$
#variable_conflict use_variable
begin
  return coalesce((
    select max(p.try_number) from past_tries p where (p.run_key, p.task_key, p.map_index) = (run_key, task_key, map_index)
  ), 0);
end $$;
