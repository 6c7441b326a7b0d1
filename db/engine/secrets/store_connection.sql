-- Applies changes, named as the table's columns. An absent one stays as it is; null, '' or port 0 removes it.
create or replace function millrace_engine.store_connection(conn_id text, changes jsonb, must_exist boolean) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  does_exist boolean := lock_entry('connection', conn_id, must_exist);
  stored connections := (select c from connections c where c.conn_id = conn_id);
  fault text;
begin
  stored := jsonb_populate_record(stored, coalesce((
    select jsonb_object_agg(c.key, case
      when c.key like 'sealed%' then checked_seal(nullif(c.value, ''))
      when (c.key, c.value) <> ('port', '0') then nullif(c.value, '') end)
    from jsonb_each_text(changes) c where c.key <> 'port' or c.value is null or c.value ~ '^\d{1,9}$'
  ), '{}'));
  stored.conn_id := conn_id;
  fault := case
    when conn_id ~ '[ "$-''*-,;-@[\]^`{-~[:cntrl:]]' then 'has an id with other than letters, digits and # ! ( ) - _ . : / \'
    when stored.conn_type is null then 'needs a conn_type, such as postgres or http'
    when changes ->> 'port' !~ '^\d{1,9}$' or stored.port > 65535 then 'needs a port from 1 to 65535'
    when greatest(length(stored.conn_type), length(stored.host), length(stored.schema)) > 500
      then 'has a conn_type, host or schema over the limit of 500 characters'
    when greatest(
      octet_length(stored.login), octet_length(stored.description), sealed_size(stored.sealed_password), sealed_size(stored.sealed_extra)
    ) > 1048576 then 'has a field over the limit of 1 MiB'
    when stored.host ~* password_in_url() then 'has a password in its host: give it as the password, which is encrypted'
    when (stored.sealed_extra is null) <> (stored.masked_extra is null) then 'needs its extra both sealed and masked'
    when exists (select from sensitive_parts(stored.masked_extra) part where part <> '***') then 'has a secret in its masked extra'
  end;
  if fault is not null then
    raise invalid_parameter_value using
      message = format('The connection %L %s', conn_id, fault), hint = 'See `millrace connections add --help`.';
  end if;

  if does_exist then
    update connections c
    set (conn_type, description, host, port, schema, login, sealed_password, sealed_extra, masked_extra) = (
      stored.conn_type, stored.description, stored.host, stored.port, stored.schema, stored.login,
      stored.sealed_password, stored.sealed_extra, stored.masked_extra
    )
    where c.conn_id = conn_id;
  else
    insert into connections select (stored).*;
  end if;
  perform audit('set_connection', subject => conn_id, details => jsonb_build_object('fields', array(
    select replace(field, 'sealed_', '') from jsonb_object_keys(changes) field where field <> 'masked_extra'
  )));
end $$;
