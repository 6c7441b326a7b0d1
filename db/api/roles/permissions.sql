create or replace view millrace.permissions as
select p.permission, p.is_per_dag, p.description from permissions p;

comment on view millrace.permissions is 'The permissions that a role can be granted. Changing a thing includes seeing it.';
comment on column millrace.permissions.is_per_dag is 'It can be limited to one DAG or one tag.';
