-- What tasks have passed on (worker/secrets/task-data.ts) under a key that is no longer current.
-- swap_seals_in_run() writes the same places.
create or replace function millrace_engine.old_task_seals() returns table (run_key bigint, sealed text)
language sql stable as $$
  select held.run_key, found[1]
  from (
    select x.run_key, x.value::text from xcoms x
    union all select i.run_key, i.item::text from mapped_items i
    union all select ti.run_key, ti.resume::text from task_instances ti where ti.resume is not null
    union all select c.run_key, c.saved_state::text from callbacks c where c.event = 'kill' and c.state = 'queued'
    union all select r.run_key, r.conf::text from runs r
  ) held (run_key, document)
  cross join regexp_matches(held.document, '"millrace-sealed:([0-9a-f]{16}\.[\w-]+):', 'g') found
  where not starts_with(found[1], (select k.key_id from secret_key k))
$$;
