create or replace function millrace.set_sealed_connection(conn_id text, changes jsonb, must_exist boolean default null)
returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform authorize('edit_connections');
  if jsonb_typeof(changes) is distinct from 'object' or changes - array[
    'conn_type', 'description', 'host', 'port', 'schema', 'login', 'sealed_password', 'sealed_extra', 'masked_extra'
  ] <> '{}' then
    raise invalid_parameter_value using
      message = 'These are not the fields of a sealed connection', hint = 'Use `millrace connections add`.';
  end if;
  perform store_connection(conn_id, changes, must_exist);
end $$;

comment on function millrace.set_sealed_connection is 'Stores a connection whose secrets the CLI or the webserver has encrypted. Use `millrace connections add` to get here.';
