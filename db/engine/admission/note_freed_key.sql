-- A run that stops being active, or that was next in line for its key, may let another start.
create or replace function millrace_engine.note_freed_key() returns trigger
language plpgsql as $$
begin
  insert into millrace_engine.freed_keys values (old.dag_key, old.concurrency_key);
  return null;
end $$;

create or replace trigger free_key_on_change after update of state on millrace_engine.runs
for each row when (old.concurrency_key is not null and new.state <> 'running') execute function millrace_engine.note_freed_key();

create or replace trigger free_key_on_delete after delete on millrace_engine.runs
for each row when (old.concurrency_key is not null and old.state = 'queued') execute function millrace_engine.note_freed_key();
