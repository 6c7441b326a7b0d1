create or replace view millrace.role_permissions as
select r.name as role, g.permission, g.dag_id, g.tag from grants g join roles r using (role_key);

comment on view millrace.role_permissions is 'What each role may do: for one DAG, for the DAGs with a tag, or with neither, everywhere.';
