create or replace function millrace.revoke_token(token_id integer) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  revoked record;
begin
  perform require_caller();
  select u.username, t.name into revoked from tokens t join users u using (user_key)
  where t.token_key = token_id and (t.user_key = caller_key() or may('manage_users'));
  if not found then
    raise no_data_found using message = format('There is no token %s', token_id), hint = 'See millrace.tokens.';
  end if;
  perform audit('revoke_token', subject => revoked.username, details => jsonb_build_object('name', revoked.name));
  delete from tokens t where t.token_key = token_id;
end $$;

comment on function millrace.revoke_token is
'Ends a session or an API token at once: one of yours, or anyone''s if you manage users.';
