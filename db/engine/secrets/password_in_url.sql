-- Finds the password of a URL or a connection string, as a pattern that ignores case and that JavaScript reads alike.
create or replace function millrace_engine.password_in_url() returns text
language sql immutable as $$
  select '://[^/?#@:\s"]*:([^/?#\s"]+)@|[?&;](?:password|pwd)=([^&;\s"]+)'
$$;
