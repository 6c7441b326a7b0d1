-- Creates the member role if the cluster lacks it, as after a restore, and lets the owner take it on.
create or replace function millrace_engine.create_member_role() returns void
language plpgsql as $$
declare
  member text := member_role();
begin
  if to_regrole(member) is null then
    execute format('create role %I nologin', member);
  end if;
  -- From PostgreSQL 16 a role's creator is a member of it, but may not yet SET ROLE to it.
  if not pg_has_role(member, case when current_setting('server_version_num')::integer < 160000 then 'member' else 'set' end) then
    execute format('grant %I to current_user', member);
  end if;
exception when insufficient_privilege then
  raise insufficient_privilege using
    message = format('The database user %s may not create or join the role %s', current_user, member),
    hint = format('Have an administrator run: %s', case
      when to_regrole(member) is null then format('alter role %I createrole', current_user)
      else format('grant %I to %I with admin option', member, current_user) end);
end $$;
