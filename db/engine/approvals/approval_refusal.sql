-- Why the caller, who can see the DAG, may not decide a request. Null if they may.
create or replace function millrace_engine.approval_refusal(role text, barred_user text) returns text
language plpgsql stable security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  caller integer := caller_key();
begin
  if is_owner() then
    return null;
  elsif not exists (
    select from user_roles ur join roles r using (role_key) where ur.user_key = caller and lower(r.name) = lower(role)
  ) then
    return format('Only users with the role %L may decide this', role);
  elsif caller_name() = barred_user then
    return 'You triggered this run, so someone else must decide';
  end if;
  return null;
end $$;
