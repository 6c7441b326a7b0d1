create or replace function millrace_engine.has_dag_requests() returns boolean
language plpgsql as $$
begin
  return (
    select request_key from dag_requests where retry_at is null or retry_at <= current_moment() order by request_key limit 1
  ) is not null;
end $$;
