create or replace function millrace.log_out() returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform require_caller();
  perform audit('log_out');
  delete from tokens t where t.token_hash = caller_token_hash() and t.kind = 'session';
end $$;

comment on function millrace.log_out is
'Ends the session whose token made this call.';
