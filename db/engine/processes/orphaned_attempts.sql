create or replace function millrace_engine.orphaned_attempts() returns setof attempts
language sql stable as $$
  select * from attempts a
  where a.token > 0 and (select p.state from processes p where p.process_key = a.process_key) <> 'alive'
$$;
