-- Adds the setups that these task instances rely on, and the teardowns of those setups, as Airflow's clear does.
create or replace function millrace_engine.with_setups(run_key bigint, targets instance[]) returns instance[]
language plpgsql stable as $$
#variable_conflict use_variable
declare
  version_key integer := (select r.version_key from runs r where r.run_key = run_key);
  teardowns integer[] := array(select t.task_key from tasks t where t.version_key = version_key and t.is_teardown);
begin
  if not exists (select from tasks t where t.version_key = version_key and t.is_setup) then
    return targets;
  end if;
  targets := targets || array(
    select distinct (e.upstream_key, case when e.is_per_item then i.map_index else -1 end)::instance
    from unnest(targets) i
    cross join lateral (
      select * from edges e where e.version_key = version_key and e.downstream_key = i.task_key and e.is_setup offset 0
    ) e
    where i.task_key <> all (teardowns)
  );
  return existing_instances(run_key, targets || array(
    select (e.downstream_key, case when e.is_per_item then i.map_index else -1 end)::instance
    from unnest(targets) i
    cross join lateral (
      select * from edges e
      where e.version_key = version_key and e.upstream_key = i.task_key and e.is_setup and e.downstream_key = any (teardowns)
      offset 0
    ) e
  ));
end $$;
