-- Cuts the logs of some runs that ended before a moment into parts of whole chunks, about 1 MB as JSON.
-- Steps from run to run through log_chunks, which holds only what is not archived yet. Passes over a run that is
-- being deleted, and keeps the others from that until it commits.
create or replace function millrace_engine.plan_log_parts(ended_before timestamptz, enough integer) returns void
language plpgsql as $$
declare
  target bigint := 0;
  added integer;
begin
  while enough > 0 loop
    target := (select min(c.run_key) from log_chunks c where c.run_key > target);
    exit when target is null;
    perform from runs r
    where r.run_key = target and r.end_date < ended_before
      and not exists (select from attempts a where a.run_key = target)
      and not exists (select from log_parts p where p.run_key = target and not p.is_stored)
    for key share skip locked;
    continue when not found;

    insert into log_parts (run_key, task_key, map_index, try_number, first_line, last_line)
    select target, task_key, map_index, try_number, min(first_line), max(first_line + line_count - 1)
    from (
      select c.task_key, c.map_index, c.try_number, c.first_line, cardinality(c.ages) as line_count,
        sum(octet_length(c.lines) + 200 * cardinality(c.ages))
          over (partition by c.task_key, c.map_index, c.try_number order by c.first_line) / 1000000 as part
      from log_chunks c where c.run_key = target
    ) chunks
    group by task_key, map_index, try_number, part
    on conflict do nothing;
    get diagnostics added = row_count;
    enough := enough - added;
  end loop;
end $$;
