create or replace function millrace.set_connection(
  conn_id text, conn_type text default null, host text default null, port integer default null, schema text default null,
  login text default null, password text default null, extra text default null, description text default null,
  must_exist boolean default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform authorize('edit_connections');
  if password <> '' or extra <> '' then
    raise invalid_parameter_value using
      message = 'SQL can''t encrypt a connection''s password or extra. Use `millrace connections add`',
      hint = 'The console and the APIs can store them too. The database never has the key.';
  end if;
  perform store_connection(conn_id, jsonb_strip_nulls(jsonb_build_object(
    'conn_type', conn_type, 'host', host, 'port', port, 'schema', schema, 'login', login, 'description', description,
    'sealed_password', password, 'sealed_extra', extra, 'masked_extra', extra
  )), must_exist);
end $$;

comment on function millrace.set_connection is 'Creates or changes a connection. A null field stays as it is; '''' or port 0 removes it. A password or extra needs `millrace connections add`. must_exist true only changes, and false only creates.';
