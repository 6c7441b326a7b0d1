-- The key of a limit, which is created on first use. A new pool stays closed until someone defines it.
create or replace function millrace_engine.limit_key_of(kind limit_kind, name text) returns integer
language plpgsql as $$
#variable_conflict use_variable
declare
  found_key integer;
begin
  loop
    select l.limit_key into found_key from limits l where l.kind = kind and l.name = name;
    exit when found;
    insert into limits (kind, name, capacity, is_defined)
    values (kind, name, case when kind = 'pool' then 0 end, kind <> 'pool')
    on conflict do nothing;
  end loop;
  return found_key;
end $$;
