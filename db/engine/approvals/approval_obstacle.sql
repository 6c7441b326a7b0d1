-- Why no user could decide a request, and what to do about it. No row if one could.
create or replace function millrace_engine.approval_obstacle(role text, barred_user text) returns table (detail text, remedy text)
language plpgsql stable rows 1 security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  role_key integer := (select r.role_key from roles r where lower(r.name) = lower(role));
begin
  if role_key is null then
    return query select format('There is no role %L, so no user can decide', role),
      format('select millrace.create_role(%1$L), millrace.grant_role(''USERNAME'', %1$L)', role);
  elsif not exists (
    select from user_roles ur join users u using (user_key)
    where ur.role_key = role_key and u.is_active and u.username is distinct from barred_user
  ) then
    return query select format('No active user%s has the role %L, so none can decide', ' other than ' || barred_user, role),
      format('select millrace.grant_role(''USERNAME'', %L)', role);
  end if;
end $$;
