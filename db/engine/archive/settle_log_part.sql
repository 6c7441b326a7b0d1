-- Records that a part was stored at `url`, and only then deletes its lines; or that it was removed; or an error,
-- after which it rests for a minute. A part that is locked, by the deletion of its run, waits for its claim to end.
create or replace function millrace_engine.settle_log_part(part_id uuid, url text, was_discarded boolean, error text)
returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  part log_parts;
begin
  select * into part from log_parts p where p.part_id = part_id and p.url is not distinct from url for update skip locked;
  if not found then
    return;
  -- One that was never stored may name a place that doesn't exist, so it gets one try.
  elsif was_discarded and (error is null or not part.is_stored) then
    delete from log_parts p where p.part_id = part_id;
  elsif error is not null then
    update log_parts p set error = left(error, 1000), claimed_until = current_moment() + interval '1 minute'
    where p.part_id = part_id;
  else
    update log_parts p set is_stored = true, error = null, claimed_until = '-infinity' where p.part_id = part_id;
    delete from log_chunks c
    where (c.run_key, c.task_key, c.map_index, c.try_number) = (part.run_key, part.task_key, part.map_index, part.try_number)
      and c.first_line between part.first_line and part.last_line;
  end if;
end $$;
