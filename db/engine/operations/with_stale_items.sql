-- Adds every item of each scope that blanking these instances makes stale.
create or replace function millrace_engine.with_stale_items(run_key bigint, targets instance[]) returns instance[]
language plpgsql stable as $$
#variable_conflict use_variable
declare
  version_key integer := (select r.version_key from runs r where r.run_key = run_key);
  known integer;
  scopes integer[];
begin
  loop
    known := cardinality(targets);
    scopes := stale_scopes(run_key, targets);
    targets := existing_instances(run_key, targets || array(
      select (t.task_key, -1)::instance from tasks t where t.version_key = version_key and t.scope_key = any (scopes)
    ));
    exit when cardinality(targets) = known;
  end loop;
  return targets;
end $$;
