-- Ends every migration: opens the millrace schema to the member role and to nobody else, under row security.
create or replace function millrace_engine.open_to_members() returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
declare
  member text := member_role();
  statement text;
begin
  perform create_member_role();
  perform apply_row_rules();
  revoke execute on all functions in schema millrace from public;
  for statement in
    -- Otherwise a view would read as its owner, past every policy.
    select format('alter view %s set (security_invoker)', c.oid::regclass) from pg_class c
    where c.relkind = 'v' and c.relnamespace in ('millrace'::regnamespace, 'millrace_engine'::regnamespace)
      and not coalesce('security_invoker=true' = any (c.reloptions), false)
    union all
    select format('grant select on %s to %I', c.oid::regclass, member) from pg_class c
    where c.relnamespace = 'millrace_engine'::regnamespace and (c.relkind = 'v' or c.relrowsecurity)
    union all
    -- Members can't name the engine's functions, but need to execute those that views and policies call.
    select format(
      case when exists (
        select from pg_depend d
        where (d.refclassid, d.refobjid) = ('pg_proc'::regclass, p.oid) and d.classid in ('pg_rewrite'::regclass, 'pg_policy'::regclass)
      ) then 'revoke execute on function %1$s from public; grant execute on function %1$s to %2$I'
      else 'revoke execute on function %s from public, %I' end,
      p.oid::regprocedure, member
    )
    from pg_proc p where p.pronamespace = 'millrace_engine'::regnamespace and p.probin is null
    union all
    select format('grant %s schema millrace to %I', privilege, member)
    from unnest(array['usage on', 'select on all tables in', 'execute on all functions in']) privilege
    union all
    select format('grant %I to %I', member, r.rolname) from users u join pg_roles r on r.rolname = u.database_login
    where not pg_has_role(r.oid, member, 'member')
  loop
    execute statement;
  end loop;
end $$;
