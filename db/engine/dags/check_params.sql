-- Refuses a run whose params, the defaults overridden by its conf, break the version's rules.
-- With no rules this is one look-up by key.
create or replace function millrace_engine.check_params(version_key integer, conf jsonb) returns void
language plpgsql stable as $$
declare
  rules jsonb := (select v.param_rules from dag_versions v where v.version_key = check_params.version_key);
  param jsonb;
  fault text;
begin
  for n in 0 .. coalesce(jsonb_array_length(rules), 0) - 1 loop
    param := rules -> n;
    fault := param_fault(param, coalesce(conf -> (param ->> 'name'), param -> 'default'));
    if fault is not null then
      raise invalid_parameter_value using
        message = format('The param %s %s', param -> 'name', fault),
        hint = format('Give the run a conf with a valid %s. The rules are in millrace.dags.params.', param -> 'name');
    end if;
  end loop;
end $$;
