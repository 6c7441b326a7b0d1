-- Any session can set these, which changes only what that session is told.
create or replace function millrace_engine.health_limit(name text, usual text) returns text
language sql stable as $$
  select coalesce(nullif(current_setting('millrace.health_' || name, true), ''), usual)
$$;
