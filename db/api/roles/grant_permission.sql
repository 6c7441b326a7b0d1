create or replace function millrace.grant_permission(role text, permission text, dag_id text default null, tag text default null) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform authorize('manage_users');
  perform check_grant(permission, dag_id, tag);
  insert into grants values (custom_role_key(role), permission, dag_id, tag) on conflict do nothing;
  perform audit(
    'grant_permission', subject => role, details => jsonb_build_object('permission', permission, 'dag_id', dag_id, 'tag', tag)
  );
end $$;

comment on function millrace.grant_permission is
'Gives a custom role one of millrace.permissions: for one DAG, for the DAGs with a tag, or with neither, everywhere.';
