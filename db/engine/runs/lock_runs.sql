-- Locks the runs that it can, and returns those that another transaction holds.
-- It waits only when it has got none, so it can't deadlock, and then briefly: the holder may be someone's psql.
create or replace function millrace_engine.lock_runs(run_keys bigint[], may_wait boolean) returns bigint[]
language plpgsql as $$
declare
  locked bigint[];
  busy bigint[];
begin
  locked := array(select r.run_key from runs r where r.run_key = any (run_keys) for no key update skip locked);
  if cardinality(locked) = cardinality(run_keys) then
    return '{}';
  end if;

  busy := array(
    select r.run_key from runs r where r.run_key = any (run_keys) and r.run_key <> all (locked) order by 1
  );
  if may_wait and cardinality(locked) = 0 and cardinality(busy) > 0 and await_run_lock(busy[1]) then
    return lock_runs(busy[2:], false);
  end if;
  return busy;
end $$;
