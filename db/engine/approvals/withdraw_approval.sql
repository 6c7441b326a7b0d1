-- Whatever takes a task out of its wait, other than a decision, withdraws its request.
create or replace function millrace_engine.withdraw_approval() returns trigger
language plpgsql set search_path = millrace_engine, pg_temp as $$
declare
  request approval_requests := latest_approval(old.run_key, old.task_key, old.map_index);
begin
  if request.state = 'pending' then
    update approval_requests a set state = 'withdrawn', decided_at = current_moment(), decided_by = caller_name()
    where (a.run_key, a.task_key, a.map_index, a.try_number) = (old.run_key, old.task_key, old.map_index, request.try_number)
    returning * into request;
    perform log_approval(request, format('The request %s.', describe_decision(request)));
  end if;
  return null;
end $$;

create or replace trigger withdraw_approval after delete on millrace_engine.waits
for each row when (old.is_approval) execute function millrace_engine.withdraw_approval();
