create or replace function millrace.approve(
  dag_id text, run_id text, task_id text, answers jsonb default '{}', comment text default null,
  map_index integer default -1, try_number integer default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform decide_approval('approve', dag_id, run_id, task_id, map_index, try_number, answers, comment);
end $$;

comment on function millrace.approve is
'Approves an open request, with answers to its form by field name, and its task succeeds. It takes the request''s role. Give the try_number of the request that you read, and one made after a clear is not approved in its place.';
