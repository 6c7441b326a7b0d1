create or replace function millrace.reject(
  dag_id text, run_id text, task_id text, comment text default null, map_index integer default -1, try_number integer default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform decide_approval('reject', dag_id, run_id, task_id, map_index, try_number, null, comment);
end $$;

comment on function millrace.reject is
'Rejects an open request. Its task fails with no retry, or is skipped if its onReject says so. It takes the request''s role. try_number is as for approve().';
