-- Autovacuum starts at a fifth of a table, so this many dead rows mean that it is off, behind or held back.
create or replace function millrace_engine.check_bloat() returns setof problem
language sql as $$
  select 'bloat', s.relname::text,
    format('The table %s has about %s dead rows to %s live ones', s.relname, s.n_dead_tup, s.n_live_tup),
    format('End any old transaction, and then: vacuum %I.%I', s.schemaname, s.relname), null::integer, false
  from pg_stat_user_tables s
  where s.schemaname in ('millrace_engine', 'millrace_jobs') and s.n_dead_tup >= greatest(100000, s.n_live_tup)
$$;
