-- Which interface is calling. Only the webserver, which logs in as the owner, can claim one of its own.
create or replace function millrace_engine.caller_door() returns text
language plpgsql stable as $$
declare
  program text := current_setting('application_name');
  claimed text := current_setting('millrace.door', true);
begin
  if claimed in ('console', 'graphql', 'rest') and owns_installation(session_user) then
    return claimed;
  elsif program in ('millrace worker', 'millrace scheduler') and owns_installation(session_user) then
    return 'task';
  end if;
  return case when program = 'millrace cli' then 'cli' else 'sql' end;
end $$;
