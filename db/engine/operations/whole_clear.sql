-- All that clearing these instances clears: their setups and teardowns, and every item of a stale scope.
create or replace function millrace_engine.whole_clear(run_key bigint, targets instance[]) returns instance[]
language sql stable as $$
  select with_stale_items(run_key, with_setups(run_key, targets))
$$;
