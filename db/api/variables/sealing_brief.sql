create or replace function millrace.sealing_brief(kind text, name text) returns json
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  return json_build_object(
    'exists', lock_entry(kind, name, null), 'keyId', secret_key_id(), 'patterns', secret_patterns(),
    'sealed', case kind
      when 'variable' then (select v.sealed_value from variables v where v.key = name)
      else (select c.sealed_extra from connections c where c.conn_id = name) end
  );
end $$;

comment on function millrace.sealing_brief is 'What the CLI or the webserver needs to encrypt a change to a ''variable'' or a ''connection''. It holds nothing in clear.';
