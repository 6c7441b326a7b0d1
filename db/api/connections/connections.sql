create or replace view millrace.connections as
select conn_id, conn_type, description, host, port, schema, login, sealed_password is not null as has_password,
  masked_extra as extra
from connections;

comment on view millrace.connections is 'How tasks reach other systems. The password is never shown, and extra is JSON text with *** under its sensitive keys. Change them with set_connection() and delete_connection().';
