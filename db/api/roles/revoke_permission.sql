create or replace function millrace.revoke_permission(role text, permission text, dag_id text default null, tag text default null) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  role_key integer;
begin
  perform authorize('manage_users');
  perform check_grant(permission, dag_id, tag);
  role_key := custom_role_key(role);
  perform audit(
    'revoke_permission', subject => role, details => jsonb_build_object('permission', permission, 'dag_id', dag_id, 'tag', tag)
  );
  delete from grants g where g.role_key = role_key and (g.permission, g.dag_id, g.tag) is not distinct from (permission, dag_id, tag);
  if not found then
    raise no_data_found using
      message = format('The role %L has no such grant of %s', role, permission),
      hint = 'Give the DAG or tag that millrace.role_permissions shows.';
  end if;
end $$;

comment on function millrace.revoke_permission is
'Takes back one grant, named as it was made.';
