-- A run stays in uncounted_runs until it has ended. After that its task instances change only along with recount().
create or replace function millrace_engine.note_uncounted_run() returns trigger
language plpgsql as $$
begin
  insert into millrace_engine.uncounted_runs values (coalesce(new.run_key, old.run_key), coalesce(new.dag_key, old.dag_key));
  return null;
end $$;

create or replace trigger uncount_on_existence after insert or delete on millrace_engine.runs
for each row execute function millrace_engine.note_uncounted_run();

create or replace trigger uncount_on_change after update of unfinished on millrace_engine.runs
for each row when (old.end_date is not null) execute function millrace_engine.note_uncounted_run();
