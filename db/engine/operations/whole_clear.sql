-- All that clearing these instances clears: their setups and teardowns, and every item of a stale scope.
create or replace function millrace_engine.whole_clear(run_key bigint, targets instance[]) returns instance[]
language plpgsql stable as $$
#variable_conflict use_variable
declare
  version_key integer := (select r.version_key from runs r where r.run_key = run_key);
  known integer;
  scopes integer[];
begin
  targets := with_setups(run_key, targets);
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
