create or replace function millrace.delete_connection(conn_id text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform lock_entry('connection', conn_id, must_exist => true);
  delete from connections c where c.conn_id = delete_connection.conn_id;
  perform audit('delete_connection', subject => conn_id);
end $$;

comment on function millrace.delete_connection is 'Deletes a connection.';
