-- Keeps an attempt from being revoked or finished until this transaction has made its write.
-- Raises lock_not_available if that is happening now, and the worker asks again.
create or replace function millrace_engine.fence_write(asker attempts) returns void
language plpgsql as $$
begin
  if asker.token is null then
    raise object_not_in_prerequisite_state using message = 'Only a running task can do this, not a callback';
  end if;
  perform from attempts a where a.token = asker.token and not a.is_revoked for share nowait;
  if not found then
    raise object_not_in_prerequisite_state using message = 'This try has been superseded';
  end if;
end $$;
