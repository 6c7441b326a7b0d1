create or replace function millrace_engine.failures_count_since() returns timestamptz
language plpgsql stable as $$
begin
  return current_moment() - interval '15 minutes';
end $$;
