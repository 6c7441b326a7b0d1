create or replace function millrace_engine.start_session(
  account users, details jsonb, out token text, out expires_at timestamptz
)
language plpgsql as $$
begin
  delete from tokens t where t.token_key in (
    select old.token_key from tokens old
    where old.user_key = account.user_key and old.kind = 'session' and old.expires_at < current_moment()
    for update skip locked
  );
  expires_at := current_moment() + interval '24 hours';
  token := issue_token(account.user_key, 'session', null, expires_at);
  perform audit('log_in', username => account.username, details => details);
end $$;
