-- without_seals() for a view's column. It can't be inlined, so its cost is seen, and it is put off until after a limit.
create or replace function millrace_engine.as_shown(document jsonb) returns jsonb
language plpgsql immutable security definer set search_path = millrace_engine, pg_temp as $$
begin
  return without_seals(document);
end $$;
