-- A plan that starts over tells which intervals have had their run by the runs that it finds. This keeps it from
-- running again those whose runs were cleaned away.
create or replace function millrace_engine.cover_cleaned_intervals() returns trigger
language plpgsql as $$
begin
  new.covered_until := greatest(
    new.covered_until, (select max(c.until) from millrace_engine.cleaned_intervals c where c.dag_key = new.dag_key)
  );
  return new;
end $$;

create or replace trigger cover_cleaned_intervals before insert or update of covered_until on millrace_engine.plans
for each row when (new.passed_logical_date is null) execute function millrace_engine.cover_cleaned_intervals();
