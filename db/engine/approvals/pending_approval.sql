-- The request that a task instance waits on. No row if it has none.
create or replace function millrace_engine.pending_approval(run_key bigint, task_key integer, map_index integer)
returns table (role text, subject text, deadline timestamptz)
language sql stable rows 1 set search_path = millrace_engine, pg_temp as $$
  select a.role, a.subject, a.deadline from latest_approval($1, $2, $3) a where a.state = 'pending'
$$;
