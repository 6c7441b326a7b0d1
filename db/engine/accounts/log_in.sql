-- Starts a session, or returns no token. It never raises, and only the webserver calls it: a caller who could
-- roll back would leave no failure to throttle. Locks the name, so that guesses made at once are all counted.
create or replace function millrace_engine.log_in(
  username text, password text, address text, out token text, out expires_at timestamptz, out retry_after_seconds integer
)
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  name text := lower(left(btrim(coalesce(username, '')), 256));
  account users;
begin
  perform pg_advisory_xact_lock(lock_id('login'), hashtext(name));
  retry_after_seconds := ceil(date_part('epoch', login_delay(name, address)));
  if retry_after_seconds is not null then
    return;
  end if;

  -- The share lock keeps a password change from missing this session.
  select * into account from users u where lower(u.username) = name and u.is_active for share;
  -- An unknown name is hashed too, so that it takes as long.
  if bcrypt(coalesce(password, ''), account.password_hash) = account.password_hash then
    delete from failed_logins f where (f.username, f.address) = (name, address);
    select * into token, expires_at from start_session(account, jsonb_build_object('address', address));
  else
    insert into failed_logins values (name, address, current_moment());
    -- An unknown name is left out, since it may be a password typed into the wrong field.
    perform audit('log_in_failed', subject => account.username, details => jsonb_build_object('address', address));
  end if;

  -- Last, since holding these rows while waiting for the user's would deadlock with a password change.
  delete from failed_logins f
  where f.ctid = any (array(select ctid from failed_logins where failed_at < failures_count_since() for update skip locked));
end $$;
