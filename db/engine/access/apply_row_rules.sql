-- Makes the policies match row_rules(). Each keeps its rule as a comment, since replacing one locks its table.
create or replace function millrace_engine.apply_row_rules() returns void
language plpgsql as $$
declare
  outdated record;
begin
  for outdated in
    select coalesce(r.table_name, p.table_name) as table_name, r.rule
    from row_rules() r
    full join (
      select c.relname::text as table_name, obj_description(p.oid, 'pg_policy') as rule
      from pg_policy p join pg_class c on c.oid = p.polrelid where c.relnamespace = 'millrace_engine'::regnamespace
    ) p using (table_name)
    where r.rule is distinct from p.rule
  loop
    execute format('alter table %1$I enable row level security; drop policy if exists readable on %1$I', outdated.table_name);
    continue when outdated.rule is null;
    execute format(
      'create policy readable on %1$I for select using (%2$s); comment on policy readable on %1$I is %2$L',
      outdated.table_name, outdated.rule
    );
  end loop;
end $$;
