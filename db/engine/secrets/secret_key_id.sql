-- The id of the key that seals new secrets. A database that has none takes the one proposed.
create or replace function millrace_engine.secret_key_id(proposed text default null) returns text
language plpgsql set search_path = millrace_engine, pg_temp as $$
begin
  if proposed is not null then
    insert into secret_key values (proposed) on conflict do nothing;
  end if;
  return (select k.key_id from secret_key k);
end $$;
