-- One small step of a scheduler's round of retention: old runs of a few DAGs after `after_dag_key`, and at last the other
-- kinds of history. Returns where to go on, or null when the round is over or another scheduler is at it.
-- Locks only what it deletes.
create or replace function millrace_engine.expire_history(days float8, after_dag_key integer) returns integer
language plpgsql set search_path = millrace_engine, pg_temp set jit = off as $$
declare
  batch_size constant integer := 2000;
  before timestamptz := current_moment() - make_interval(secs => days * 86400);
  dag_keys integer[] := array(select d.dag_key from dags d where d.dag_key > after_dag_key order by 1 limit 50);
  cleaned record;
  kind text;
  total integer;
  totals jsonb := '{}';
  next_key integer;
begin
  if not pg_try_advisory_xact_lock(lock_id('retention'), 0) then
    return null;
  end if;

  if dag_keys <> '{}' then
    cleaned := clean_runs(dag_keys, before, batch_size);
    totals := jsonb_build_object('runs', nullif(cleaned.total, 0));
    next_key := case when cleaned.has_more then after_dag_key else dag_keys[cardinality(dag_keys)] end;
  else
    foreach kind in array '{asset_events,versions,processes}'::text[] loop
      -- A version can have thousands of tasks.
      total := clean_records(kind, null, before, case kind when 'versions' then 100 else batch_size end);
      continue when total = 0;
      totals := totals || jsonb_build_object(kind, total);
      next_key := after_dag_key;
    end loop;
  end if;

  perform audit('clean_history', details => totals || jsonb_build_object('before', before, 'retention_days', days))
  where jsonb_strip_nulls(totals) <> '{}';
  return next_key;
end $$;
