create or replace function millrace.create_role(role text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform authorize('manage_users');
  perform check_name('a role''s name', role);
  insert into roles (name) values (role) on conflict do nothing;
  if not found then
    raise unique_violation using message = format('There is a role %L already', role), hint = 'See millrace.roles.';
  end if;
  perform audit('create_role', subject => role);
end $$;

comment on function millrace.create_role is
'Creates a role that may do nothing yet: see grant_permission().';
