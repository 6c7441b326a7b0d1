-- Rows as they are stored, for the owner's CLI to decrypt: all of a kind, or one. Reading secrets is audited.
create or replace function millrace_engine.reveal(kind text, name text default null) returns setof json
language plpgsql set search_path = millrace_engine, pg_temp as $$
begin
  perform audit(format('reveal_%ss', kind), subject => name);
  if kind = 'variable' then
    return query select to_json(v) from variables v where name is null or v.key = name order by v.key collate "C";
  else
    return query select to_json(c) from connections c where name is null or c.conn_id = name order by c.conn_id collate "C";
  end if;
end $$;
