create or replace function millrace_engine.check_grant(permission text, dag_id text, tag text) returns void
language plpgsql stable as $$
declare
  is_per_dag boolean := (select p.is_per_dag from permissions p where p.permission = check_grant.permission);
begin
  if is_per_dag is null then
    raise invalid_parameter_value using
      message = format('There is no permission %L', permission),
      hint = (select 'Give one of ' || string_agg(p.permission, ', ' order by p.permission) || '.' from permissions p);
  elsif dag_id is not null and tag is not null then
    raise invalid_parameter_value using message = 'A grant is for a DAG or for a tag, not both', hint = 'Make two grants.';
  elsif coalesce(dag_id, tag) is not null then
    perform check_name('a DAG id or a tag', coalesce(dag_id, tag));
    if not is_per_dag then
      raise invalid_parameter_value using
        message = format('The permission %s can''t be limited to some DAGs', permission), hint = 'Leave out dag_id and tag.';
    end if;
  end if;
end $$;
