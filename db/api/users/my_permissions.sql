create or replace view millrace.my_permissions as
select g.permission, null as dag_id from caller_grants() g where g.dag_id is null and g.tag is null
union all
select p.permission, d.dag_id from permissions p cross join granted_dags(p.permission) d
where p.is_per_dag and not may(p.permission);

comment on view millrace.my_permissions is 'What you may do. A null dag_id means everywhere.';
