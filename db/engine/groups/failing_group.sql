-- One of these groups that is about to start over. The tasks after it wait, since its failures are not final.
create or replace function millrace_engine.failing_group(run_key bigint, group_ids text[]) returns text
language plpgsql stable as $$
begin
  return (
    select g.group_id from group_tries g where g.run_key = failing_group.run_key and g.group_id = any (group_ids) and g.is_failing limit 1
  );
end $$;
