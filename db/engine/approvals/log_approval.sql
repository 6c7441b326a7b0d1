-- Adds one line to the log of the try that asked, which has no process to write it. The caller holds the run's lock.
create or replace function millrace_engine.log_approval(request approval_requests, line text) returns void
language plpgsql as $$
begin
  insert into log_chunks (run_key, logged_at, task_key, map_index, try_number, first_line, ages, lines)
  values (
    request.run_key, current_moment(), request.task_key, request.map_index, request.try_number,
    next_log_line(request.run_key, request.task_key, request.map_index, request.try_number), '{0}',
    regexp_replace(line, '[[:cntrl:]]+', ' ', 'g')
  );
end $$;
