-- Makes a key the current one, after waiting for changes that were sealed with the last. Returns the sealed values
-- of variables and connections that other keys hold.
create or replace function millrace_engine.switch_secret_key(key_id text) returns table (place text, sealed text)
language plpgsql set search_path = millrace_engine, pg_temp as $$
begin
  update secret_key set key_id = switch_secret_key.key_id;
  perform audit('rotate_secret_key', subject => key_id);
  return query
    select held.place, held.sealed::text from (
      select 'variable ' || v.key, v.sealed_value from variables v
      union all select 'password ' || c.conn_id, c.sealed_password from connections c
      union all select 'extra ' || c.conn_id, c.sealed_extra from connections c
    ) held (place, sealed)
    where not starts_with(held.sealed, key_id);
end $$;
