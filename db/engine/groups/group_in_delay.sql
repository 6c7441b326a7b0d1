-- One of a task instance's groups that is waiting out its retry delay.
create or replace function millrace_engine.group_in_delay(run_key bigint, group_ids text[], map_index integer) returns group_tries
language plpgsql stable as $$
#variable_conflict use_variable
begin
  return (
    select g from group_tries g
    where g.run_key = run_key and g.group_id = any (group_ids) and g.due_at is not null
      and (g.map_index in (map_index, -1) or map_index = -1)
    order by g.due_at desc limit 1
  );
end $$;
