create or replace function millrace_engine.next_log_line(
  run_key bigint, task_key integer, map_index integer, try_number integer
) returns integer
language plpgsql stable as $$
#variable_conflict use_variable
begin
  return coalesce((
    select c.first_line + cardinality(c.ages) from log_chunks c
    where (c.run_key, c.task_key, c.map_index, c.try_number) = (run_key, task_key, map_index, try_number)
    order by c.first_line desc limit 1
  ), 1);
end $$;
