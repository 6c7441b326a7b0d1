create or replace function millrace.create_token(name text, expires_at timestamptz default null, username text default null) returns text
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  user_key integer := managed_user_key(username);
  callers_end timestamptz := (select t.expires_at from tokens t where t.token_hash = caller_token_hash() and t.kind = 'api');
begin
  perform check_name('a token''s name', name);
  if exact_time(expires_at, 'expires_at') <= current_moment() then
    raise invalid_parameter_value using message = 'expires_at is in the past', hint = 'Leave it out for a token that lasts until revoked.';
  elsif coalesce(expires_at, 'infinity') > callers_end then
    raise insufficient_privilege using
      message = 'An API token can''t make one that outlasts it', hint = format('Give an expires_at up to %s, or log in.', callers_end);
  end if;
  perform audit(
    'create_token', subject => (select u.username from users u where u.user_key = user_key),
    details => jsonb_build_object('name', name, 'expires_at', expires_at)
  );
  return issue_token(user_key, 'api', name, expires_at);
end $$;

comment on function millrace.create_token is
'Returns a new API token, which acts as you, or as another user if you manage users. It can''t be shown again.';
